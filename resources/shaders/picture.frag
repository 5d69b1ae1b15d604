#version 330 core

const int mapColours = 33;

uniform sampler2D picture;
uniform ivec2 last;          // Of the picture's texels, which may fill only a corner of the texture.
uniform vec2 topLeft;        // Of the texture, in the window's pixels, with y upwards.
uniform vec2 texelsPerPixel; // y is negative: row 0 is at the top.
uniform ivec2 samples;       // For each pixel: above 1 only when the picture is shrunk.
uniform vec4 black;          // By channel: the value that is black,
uniform vec4 gain;           // and the brightness per unit above it.
uniform float gamma;
uniform int tintCount;       // 0 if the one channel goes through the map.
uniform vec3 tints[4];
uniform vec3 map[mapColours];
uniform vec3 nanColour;
uniform bool isOverlay;      // It then lets through as much as it is dark.

out vec4 colour;

vec4 colourOf(vec4 level)
{
    if (gamma != 1.0)
        level = pow(level, vec4(gamma));
    if (tintCount == 0) {
        float place = level.r * float(mapColours - 1);
        int below = min(int(place), mapColours - 2);
        vec3 mapped = mix(map[below], map[below + 1], place - float(below));
        return isOverlay ? vec4(mapped, 1.0) * level.r : vec4(mapped, 1.0);
    }
    vec3 sum = vec3(0.0);
    float brightest = 0.0;
    for (int i = 0; i < tintCount; ++i) {
        sum += tints[i] * level[i];
        brightest = max(brightest, level[i]);
    }
    return vec4(min(sum, 1.0), isOverlay ? brightest : 1.0);
}

// Levels are averaged before they are coloured, since a card for computing shades slowly.
void main()
{
    vec2 corner = floor(gl_FragCoord.xy) - topLeft;
    vec4 sum = vec4(0.0);
    float numbers = 0.0;
    for (int y = 0; y < samples.y; ++y) {
        for (int x = 0; x < samples.x; ++x) {
            vec2 texel = floor((corner + (vec2(x, y) + 0.5) / vec2(samples)) * texelsPerPixel);
            vec4 value = texelFetch(picture, clamp(ivec2(texel), ivec2(0), last), 0);
            if (!any(isnan(value))) {
                sum += clamp((value - black) * gain, 0.0, 1.0);
                numbers += 1.0;
            }
        }
    }
    colour = mix(vec4(nanColour, 1.0), colourOf(sum / max(numbers, 1.0)),
                 numbers / float(samples.x * samples.y));
}
