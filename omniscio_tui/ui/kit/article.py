"""A long text as a page shows it. It is apart from `page` because the Markdown code is slow to import."""

from omniscio_tui.ui.transcript.document import Document


class Article(Document):
    """A document with a margin, which shows when it has the focus."""

    DEFAULT_CSS = """
    Article { padding-left: 1; }
    Article:focus { padding-left: 0; border-left: outer $primary; }
    """
