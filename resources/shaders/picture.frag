#version 330 core

uniform sampler2D picture;
uniform vec2 topLeft;        // Of the picture, in the window's pixels, with y upwards.
uniform vec2 texelsPerPixel; // y is negative: row 0 is at the top.
uniform ivec2 samples;       // For each pixel: above 1 only when the picture is shrunk.
uniform vec2 contrast;       // The value that is black, and the brightness per unit above it.
uniform bool isColour;

out vec4 colour;

vec3 brightnessAt(vec2 pixel)
{
    ivec2 texel = ivec2(floor((pixel - topLeft) * texelsPerPixel));
    vec3 value = texelFetch(picture, clamp(texel, ivec2(0), textureSize(picture, 0) - 1), 0).rgb;
    value = isColour ? value : value.rrr;
    return mix(clamp((value - contrast.x) * contrast.y, 0.0, 1.0), vec3(0.0), isnan(value));
}

void main()
{
    vec2 corner = floor(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < samples.y; ++y) {
        for (int x = 0; x < samples.x; ++x)
            sum += brightnessAt(corner + (vec2(x, y) + 0.5) / vec2(samples));
    }
    colour = vec4(sum / float(samples.x * samples.y), 1.0);
}
