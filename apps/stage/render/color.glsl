// Shared by the kernels that finish a picture.

float peak_of(vec3 color) { return max(color.r, max(color.g, color.b)); }

// For averages in which one bright sample must not swamp the rest (Karis 2014).
float weight_of(vec3 color) { return 1.0 / (1.0 + peak_of(color)); }
