// A logarithm without a division, for machines that can hold a table of 16 entries in registers.
#pragma once

#include "genkern/detail/simd.hpp"

#if defined(GENKERN_AVX512)
namespace genkern::detail {

/// The entries that the low four bits of each lane choose.
GENKERN_INLINE Doubles look_up(const double* table, BitsOf<Doubles> index) {
  return _mm512_permutex2var_pd(load(table), bit_cast<__m512i>(index), load(table + 8));
}
GENKERN_INLINE Pack<float> look_up(const float* table, BitsOf<Pack<float>> index) {
  return _mm512_maskz_permutexvar_ps(0xFFFF, bit_cast<__m512i>(index), load(table));
}

// The leading bits of a number, 16 (exponent + bias) + i, put its mantissa m in piece i of [1, 2),
// whose centre is near c. One Chebyshev fit of log2(m / c) serves all pieces. It is written in
// u = slopes[i] m + constant, in which its two highest coefficients are 1 and 0. offsets[i] is
// log2(c) - i / 16 - bias plus the fit's constant, and c is chosen so that this is exact.

/// The error is absolute: 2e-15 beside the rounding of the result. Zero gives a finite value.
GENKERN_INLINE Doubles log2_from_table(Doubles x) {
  alignas(64) static constexpr double slopes[] = {
      0.7739911104416399, 0.7297630469878122, 0.6903163957992909,  0.6549155549890769,
      0.6229684547456928, 0.5939931777807638, 0.567593480990531,   0.5434405669058345,
      0.5212593192769978, 0.5008177773445645, 0.48191899329384635, 0.4643946662649744,
      0.4481001165714844, 0.4329102821114299, 0.41871650237004754, 0.4054239149932279};
  alignas(64) static constexpr double offsets[] = {
      -1022.733223930474,  -1022.7108350328874, -1022.6931646842035, -1022.6797158309702,
      -1022.6700660452143, -1022.6638532951303, -1022.6607649535027, -1022.6605291981548,
      -1022.6629082057171, -1022.6676927078609, -1022.6746975952692, -1022.6837583363077,
      -1022.6947280356677, -1022.7074750004706, -1022.7218807122695, -1022.7378381263325};
  const auto leading = bits(x) >> 48;
  const Doubles mantissa = bit_cast<Doubles>((bits(x) & 0xFFFFFFFFFFFFFU) | bits(1.0));
  const Doubles u = mantissa * look_up(slopes, leading) - 0.9312012395023006;
  const Doubles coarse =
      __builtin_convertvector(bit_cast<Pack<std::int64_t>>(leading), Doubles) * 0.0625 +
      look_up(offsets, leading);
  const Doubles high =
      ((u * u + 0.5190479749356198) * u - 0.4610057222877607) * u + 0.5975978186061988;
  return ((high * u - 0.8317359712453503) * u + 1.549289119341668) * u + coarse;
}

/// The same, to 2e-7.
GENKERN_INLINE Pack<float> log2_from_table(Pack<float> x) {
  using V = Pack<float>;
  alignas(64) static constexpr float slopes[] = {
      0.7598611F,  0.71643883F, 0.6777127F,  0.6429574F,  0.6115963F, 0.5831478F,
      0.5572325F,  0.5335202F,  0.51174164F, 0.49167565F, 0.4731215F, 0.4559156F,
      0.43991897F, 0.425007F,   0.41107193F, 0.39802292F};
  alignas(64) static constexpr float offsets[] = {
      -126.35458F,  -126.33219F,  -126.31452F, -126.30107F,  -126.29143F, -126.28521F,
      -126.28213F,  -126.28189F,  -126.28426F, -126.289055F, -126.29606F, -126.305115F,
      -126.316086F, -126.328835F, -126.34324F, -126.3592F};
  const auto leading = bits(x) >> 19;
  const V mantissa = bit_cast<V>((bits(x) & 0x7FFFFFU) | bits(1.0F));
  const V u = mantissa * look_up(slopes, leading) - 1.1753732F;
  const V coarse = bits_as_number(bit_cast<V>(leading)) * 0.0625F + look_up(offsets, leading);
  return (u * u + 1.3806529F) * u + coarse;
}

}  // namespace genkern::detail
#endif
