"""The markers of list items as models write them."""

import re

BULLETS = "-+*•"
WIDE_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
#: The last character tells the kind of list.
MARKER = re.compile(rf"(?:[-+*]|([0-9]{{1,9}})[.)])(?=[ \t{WIDE_SPACES}])|•")
