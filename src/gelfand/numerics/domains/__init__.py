"""The domains that entries lie in. Each owns its conversions, products, factors and zero test."""

from gelfand.numerics.domains.base import Domain as Domain
from gelfand.numerics.domains.base import join as join
from gelfand.numerics.domains.base import require_room as require_room
from gelfand.numerics.domains.base import zeros as zeros
from gelfand.numerics.domains.expressions import CONSTANTS as CONSTANTS
from gelfand.numerics.domains.expressions import EXPRESSIONS as EXPRESSIONS
from gelfand.numerics.domains.expressions import narrowest as narrowest
from gelfand.numerics.domains.floats import FLOATS as FLOATS
from gelfand.numerics.domains.rationals import RATIONALS as RATIONALS
