"""Sphinx's settings. See "The site" in architecture.md."""

import genkern

project, release = "genkern", genkern.__version__
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc", "sphinx.ext.autosummary"]
exclude_patterns = ["_templates"]
templates_path = ["_templates"]
default_role = "py:obj"
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3
autodoc_typehints = "none"  # the docstrings say more than the annotations
numpydoc_show_class_members = False

html_theme = "pydata_sphinx_theme"
html_title = f"genkern {release}"
html_show_copyright = html_show_sourcelink = False
html_static_path, html_css_files = ["_static"], ["tables.css"]
html_sidebars = {page: [] for page in ("tutorial", "gallery")}
html_theme_options = {"secondary_sidebar_items": {"**": ["page-toc"], "catalogue": []}}
