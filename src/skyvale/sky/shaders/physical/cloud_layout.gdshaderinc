// What the clouds share with the shaders that fill their tables. Lengths are kilometres.

const float CLOUD_TILE = 27.0; // The side of the cloud map, which repeats.
const float CLOUD_LAYER = 1.7; // From the base to the highest top.
const float BILLOW_SIDE = 64.0; // Texels along the cube of noise.
