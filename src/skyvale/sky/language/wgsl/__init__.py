"""Checked tree to WGSL, specialised for one variant.

Every operation becomes its own `let`, in the author's order. So side effects need no care, no
operand is evaluated twice, WGSL's precedence never matters, and drivers see the same program.
Constants are folded here, in 32 bits. WGSL refuses some constant expressions that GLSL takes,
such as 1.0 / 0.0, so none but literals is ever written.
"""
