"""Sphinx's settings. The source folder is the repository itself, so that no page is a copy."""

import glob
import html

from tools.publish.site.lookup import glossary
from tools.publish.sources import COURSE, HERE, mathjax_file

project = html_title = html.escape(COURSE.title)  # the theme takes these for HTML
smartquotes = False  # they would curl the quotes of options named in prose
OURS = ["repository", "reading", "in_place", "home", "steps", "lookup"]
extensions = ["myst_nb", "sphinx.ext.githubpages", *(f"tools.publish.site.{one}" for one in OURS)]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "data/README.md"]
include_patterns += [f"notebooks/{glob.escape(lesson.name)}" for lesson in COURSE.lessons]
exclude_patterns = [] if glossary() else ["docs/glossary.md"]
suppress_warnings = ["myst.header"]  # Jupyter lets a lesson skip a level of headings

myst_enable_extensions = ["dollarmath", "html_image"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the stored outputs are the ones that nbval checks
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"

html_theme = "furo"
pygments_dark_style = "github-dark"
html_static_path = ["static", *map(str, [mathjax_file(), HERE / "static" / "anywidget.js"])]
html_css_files, html_js_files = ["course.css", "page.css"], ["course.js"]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False
BRAND = ["color-brand-primary", "color-brand-content", "color-brand-visited"]
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": dict.fromkeys(BRAND, "#0072b2"),
    "dark_css_variables": dict.fromkeys(BRAND, "#6cbdeb"),
}

mathjax_path = mathjax_file().name
mathjax3_config = {"options": {"enableMenu": False}}  # its choices would load further files
