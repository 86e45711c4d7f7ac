"""Measurements as rows of Markdown."""

from benchmarks.harness import Measurement

THREADS = 1, 2
HEADLINES = """| job | error | fastest right peer | its error | ratio, 1 thread | ratio, 2 threads |
|---|--:|---|--:|--:|--:|"""
DETAILS = (
    "| job | contender | ms, 1 | ms, 2 | ratio, 1 | ratio, 2 | error | peak MB | target | ceiling |"
    "\n|---|---|--:|--:|--:|--:|--:|--:|---|---|"
)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def _ratio(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:,.0f}" if ratio >= 99.5 else f"{ratio:.3g}"


def _error(result: Measurement) -> str:
    if result.accuracy is not None:
        return f"score {result.accuracy:.4f}"
    return "" if result.error is None else f"{result.error:.0e}"


def headline(results: list[Measurement]) -> str | None:
    """genkern against the fastest right peer at each number of threads, if there is one."""
    ours, peers = results[0], [result for result in results if result.right_peer]
    if not peers:
        return None
    best = {n: min((peer.ratios[n], k) for k, peer in enumerate(peers)) for n in sorted(ours.times)}
    fastest = [peers[k] for k in dict.fromkeys(k for _, k in best.values())]
    return _row(
        ours.job,
        _error(ours),
        "; ".join(peer.contender for peer in fastest),
        "; ".join(map(_error, fastest)),
        *(_ratio(best[n][0] if n in best else None) for n in THREADS),
    )


def details(result: Measurement, *, first: bool) -> str:
    return _row(
        result.job if first else "",
        result.contender,
        *(f"{min(result.times[n]) * 1e3:,.1f}" if n in result.times else "" for n in THREADS),
        *("" if first else _ratio(result.ratios.get(n)) for n in THREADS),
        _error(result),
        "" if result.peak_bytes is None else f"{result.peak_bytes / 1e6:,.0f}",
        "; ".join(f"{aim}, {'met' if met else 'missed'}" for aim, met in result.targets.items()),
        "" if result.ceiling is None else f"{result.ceiling[1]:.0%} of {result.ceiling[0]}",
    )
