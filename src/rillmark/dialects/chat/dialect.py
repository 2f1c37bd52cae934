"""The table of the `chat` dialect."""

from rillmark.dialects.chat.adjacent_citations import CITATIONS
from rillmark.dialects.chat.alerts import ALERTS
from rillmark.dialects.chat.autolinks import AUTOLINKS
from rillmark.dialects.chat.backslashes import BACKSLASHES
from rillmark.dialects.chat.bare_edit import BARE_EDIT
from rillmark.dialects.chat.bare_tex import BARE_TEX
from rillmark.dialects.chat.cjk import cjk_flanking
from rillmark.dialects.chat.code_on_opener import CODE_ON_OPENER
from rillmark.dialects.chat.definitions import DEFINITIONS
from rillmark.dialects.chat.details import DETAILS
from rillmark.dialects.chat.double_tildes import DOUBLE_TILDES
from rillmark.dialects.chat.fence import CHAT_FENCES
from rillmark.dialects.chat.file_links import FILE_LINKS, anchor_file_links
from rillmark.dialects.chat.html_tags import HTML_TAGS, pair_tags
from rillmark.dialects.chat.indents import forgive_indent
from rillmark.dialects.chat.inline_math import INLINE_MATH
from rillmark.dialects.chat.items import ITEMS
from rillmark.dialects.chat.labels import leaves_container
from rillmark.dialects.chat.leading_signs import LEADING_SIGNS
from rillmark.dialects.chat.loose_bold import pair_loose_bold
from rillmark.dialects.chat.math_block import MATH_BLOCK, OPEN_FORMULA
from rillmark.dialects.chat.math_fence import MATH_FENCE
from rillmark.dialects.chat.special_names import SPECIAL_NAMES
from rillmark.dialects.chat.stars import STARS
from rillmark.dialects.chat.table import CHAT_TABLE
from rillmark.dialects.chat.table_cells import split_row_around_spans
from rillmark.dialects.chat.tight_heading import TIGHT_HEADING
from rillmark.dialects.chat.trailing_fence import ARRIVING_OPENER, end_in_fence
from rillmark.dialects.dialect import Dialect, code_start
from rillmark.dialects.gfm.autolinks import link_emails
from rillmark.dialects.gfm.blocks import SHARED_BLOCKS
from rillmark.dialects.gfm.footnote_references import FOOTNOTE_REFERENCE
from rillmark.dialects.gfm.nested_strong import flatten_strong
from rillmark.dialects.gfm.row_draft import header_draft
from rillmark.dialects.gfm.strikethrough import strike_pairs
from rillmark.extensions.api.block_rules import block_kinds, stays_in_tag
from rillmark.extensions.api.tags import tag_syntax
from rillmark.inline.commonmark import COMMONMARK_RULES
from rillmark.inline.parser import InlineParser

ALERT_KINDS = block_kinds(ALERTS.blocks)
_TAGS = [tag_syntax(tag) for tag in DETAILS.tags]

DIALECT = Dialect(
    blocks=(
        *(tag.kind for tag in _TAGS),
        OPEN_FORMULA,
        *LEADING_SIGNS,
        *ALERT_KINDS,
        *SHARED_BLOCKS,
        *ITEMS,
        TIGHT_HEADING,
        *MATH_FENCE,
        *CODE_ON_OPENER,
        *CHAT_FENCES,
        BARE_EDIT,
        CHAT_TABLE,
        MATH_BLOCK,
    ),
    inline=InlineParser(
        (
            STARS,
            SPECIAL_NAMES,
            CITATIONS,
            FILE_LINKS,
            FOOTNOTE_REFERENCE,
            *INLINE_MATH,
            *BARE_TEX,
            *BACKSLASHES,
            *HTML_TAGS,
            ARRIVING_OPENER,
            *COMMONMARK_RULES,
            DOUBLE_TILDES,
            *AUTOLINKS,
        ),
        flanking=cjk_flanking,
        pairers=(pair_loose_bold, strike_pairs),
        finishers=(flatten_strong, link_emails, pair_tags, anchor_file_links),
    ),
    code_start=code_start,
    leniencies=(forgive_indent, stays_in_tag),
    ends_laziness=leaves_container,
    paragraph_ending=("```", end_in_fence),
    header=("|", header_draft(lambda row: split_row_around_spans(row, 0))),
    definitions=DEFINITIONS,
    tags=_TAGS,
    reasoning_tags=True,
    split_row=split_row_around_spans,
    filters_tags=True,
    for_readers=True,
    extensions=(ALERTS, DETAILS),
)
