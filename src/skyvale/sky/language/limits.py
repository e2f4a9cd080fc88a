"""Limits on what a shader may ask for, far above what real skies bring."""

CHARACTERS = 1_000_000  # Of a shader and its includes together.
TOKENS = 250_000  # Read from files, and again produced by macros.
TOKEN_LENGTH = 1000
INCLUDE_DEPTH = 25  # As in Godot.
MACRO_DEPTH = 50  # As in Godot.
NESTING = 100  # In one function. WGSL allows 127 levels of braces.
STATEMENT_NESTING = 3  # What a statement adds to the nesting: it becomes up to three levels.
CALL_NESTING = 600  # The nesting of a chain of calls, added up.
LOOP_DEPTH = 12  # Loops and switches, calls included. Each doubles Mesa's OpenGL compile time.
STRUCT_DEPTH = 16
PARAMETERS = 200  # WGSL allows 255.
VALUE_SIZE = 16_384  # Numbers in one array or struct.
VARIABLE_SIZE = 1024  # Numbers in one that each pixel stores. Compile time grows with its square.
OVERLOADS = 100
INCLUDES = 500  # Directives, repeats counted.
SAMPLER_ARRAY = 64
UNIFORM_SLOTS = 4001  # With the renderer's own, within the 64 KiB that WebGPU guarantees.
INLINED_SIZE = 250_000  # Tokens and stored numbers of a function, with every call inlined.
# Of one variant, with every call inlined. A driver's compile time grows faster than this number.
OPERATIONS = 50_000
CHAIN = 4000  # Operations in a row that each use the result of the last.
# What these count as, by the time that Mesa takes to compile them.
FUNCTION_WEIGHTS = {  # For each component.
    **dict.fromkeys(("sin", "cos", "asin", "acos", "atan", "exp", "exp2", "log", "log2"), 12),
    **dict.fromkeys(("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "inverse"), 12),
    **dict.fromkeys(("tan", "pow"), 36),
}
TEXTURE_WEIGHT = 50
LOOP_WEIGHT = 100
WATCHED_LOOPS = 200
DRIVER_TURNS = 60_000  # Mesa's software driver silently ends a pixel's loops after 65,535.
TURNS = 1 << 20  # Of all the loops of one pixel, on any adapter.
LINES_A_TURN = 100  # A longer turn counts as several, so that the limit also bounds the time.
