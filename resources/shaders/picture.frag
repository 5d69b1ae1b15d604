#version 330 core

const int mapColours = 33;

uniform sampler2D picture;
uniform ivec2 last;          // Of a band's texels, which may fill only a corner of the texture.
uniform vec2 topLeft;        // Of the texture, in the window's pixels, with y upwards.
uniform vec2 texelsPerPixel; // Along the window's axes. y is negative if row 0 is at the top.
uniform bool swapsAxes;      // The picture's rows then run down the window.
uniform ivec2 samples;       // For each pixel: above 1 only when the picture is shrunk.
uniform vec4 black[4];       // By channel: the value that is black,
uniform vec4 gain[4];        // and the brightness per unit above it, or 0 to hide it.
uniform float gamma;
uniform int tintCount;       // 0 if the one channel goes through the map.
uniform vec3 tints[16];
uniform vec3 map[mapColours];
uniform vec3 nanColour;
uniform bool isOverlay;      // It then lets through as much as it is dark.

out vec4 colour;

// The levels of a band's four channels, and the share of its samples that are numbers. Levels are
// averaged before they are coloured, since a card for computing shades slowly.
vec4 levelsOf(int band, bool hasHidden, out float share)
{
    vec2 corner = floor(gl_FragCoord.xy) - topLeft;
    vec2 stride = texelsPerPixel / vec2(samples);
    vec2 first = corner * texelsPerPixel + 0.5 * stride;
    ivec2 count = samples;
    if (swapsAxes) {
        stride = stride.yx;
        first = first.yx;
        count = count.yx;
    }
    vec4 ownBlack = black[band];
    vec4 ownGain = gain[band];
    bvec4 isHidden = equal(ownGain, vec4(0.0));
    vec4 sum = vec4(0.0);
    float numbers = 0.0;
    for (int y = 0; y < count.y; ++y) {
        int row = band * (last.y + 1) + clamp(int(floor(first.y + float(y) * stride.y)), 0, last.y);
        for (int x = 0; x < count.x; ++x) {
            int column = clamp(int(floor(first.x + float(x) * stride.x)), 0, last.x);
            vec4 value = texelFetch(picture, ivec2(column, row), 0);
            if (hasHidden)
                value = mix(value, ownBlack, isHidden);
            if (!any(isnan(value))) {
                sum += clamp((value - ownBlack) * ownGain, 0.0, 1.0);
                numbers += 1.0;
            }
        }
    }
    share = numbers / float(samples.x * samples.y);
    vec4 level = sum / max(numbers, 1.0);
    return gamma == 1.0 ? level : pow(level, vec4(gamma));
}

void main()
{
    float share = 1.0;
    if (tintCount == 0) {
        float level = levelsOf(0, false, share).r;
        float place = level * float(mapColours - 1);
        int below = min(int(place), mapColours - 2);
        colour = vec4(mix(map[below], map[below + 1], place - float(below)), 1.0);
        colour *= isOverlay ? level : 1.0;
    } else {
        vec3 sum = vec3(0.0);
        float brightest = 0.0;
        for (int first = 0; first < tintCount; first += 4) {
            float own;
            vec4 level = levelsOf(first / 4, true, own);
            share = min(share, own);
            for (int i = 0; i < min(4, tintCount - first); ++i) {
                sum += tints[first + i] * level[i];
                brightest = max(brightest, level[i]);
            }
        }
        colour = vec4(min(sum, 1.0), isOverlay ? brightest : 1.0);
    }
    colour = mix(vec4(nanColour, 1.0), colour, share);
}
