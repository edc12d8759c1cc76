/* Plasticity lives in C, vectorised across LANES individuals by the compiler, with glibc's vector expf. */
#include <math.h>
#include <stdint.h>

enum { HIDDEN = 20, PARAMETERS = 81, PATTERNS = 1200 };
#define EACH _Pragma("omp simd") for (int i = 0; i < LANES; i++)
#define ROW __attribute__((aligned(64)))

static inline float sigmoid(float x) { return 1.0f / (1.0f + expf(-fminf(fmaxf(x, -30.0f), 30.0f))); }

/* traits: four rates, momentum, decay, beta, tau, the circle's x, y and radius, then the inputs' origin. */
void live(int count, int years, const float *weights, const float *traits, float *errors) {
    for (int first = 0; first < count; first += LANES) {
        float w[PARAMETERS][LANES] ROW, v[PARAMETERS][LANES] ROW = {{0}}, t[12][LANES] ROW, h[HIDDEN][LANES] ROW;
        float rate[4][LANES] ROW, x[LANES] ROW, y[LANES] ROW, net[LANES] ROW, delta[LANES] ROW, wrong[LANES] ROW;
        uint32_t random[LANES] ROW;
        for (int i = 0; i < LANES; i++) {
            int who = (first + i) % count;
            for (int k = 0; k < PARAMETERS; k++) w[k][i] = weights[who * PARAMETERS + k];
            for (int k = 0; k < 12; k++) t[k][i] = traits[who * 12 + k];
            t[5][i] = 1 - t[5][i];
            random[i] = 2654435761u * (who + 1);
        }
        for (int year = 0; year < years; year++) {
            EACH {
                float s = t[6][i] + (1 - t[6][i]) * expf(-year / t[7][i]);
                for (int k = 0; k < 4; k++) rate[k][i] = s * t[k][i];
                wrong[i] = 0;
            }
            for (int n = 0; n < PATTERNS; n++) {
                EACH {
                    uint32_t r = random[i];
                    r ^= r << 13, r ^= r >> 17, r ^= r << 5;
                    random[i] = r;
                    x[i] = (int)(r >> 16) / 65536.0f - t[11][i], y[i] = (int)(r & 65535) / 65536.0f - t[11][i];
                    net[i] = w[80][i];
                }
                for (int j = 0; j < HIDDEN; j++) EACH {
                    h[j][i] = sigmoid(w[4 * j][i] * x[i] + w[4 * j + 1][i] * y[i] + w[4 * j + 2][i]);
                    net[i] += h[j][i] * w[4 * j + 3][i];
                }
#define NUDGE(k, change) (v[k][i] = t[4][i] * v[k][i] + (change), w[k][i] = w[k][i] * t[5][i] + v[k][i])
                EACH {
                    float dx = x[i] - t[8][i], dy = y[i] - t[9][i];
                    delta[i] = (dx * dx + dy * dy < t[10][i] * t[10][i] ? 1.0f : 0.0f) - sigmoid(net[i]);
                    wrong[i] += fabsf(delta[i]) > 0.2f ? 1.0f : 0.0f;
                    NUDGE(80, rate[3][i] * delta[i]);
                }
                for (int j = 0; j < HIDDEN; j++) EACH {
                    float back = delta[i] * w[4 * j + 3][i] * h[j][i] * (1 - h[j][i]);
                    NUDGE(4 * j, rate[0][i] * x[i] * back);
                    NUDGE(4 * j + 1, rate[0][i] * y[i] * back);
                    NUDGE(4 * j + 2, rate[1][i] * back);
                    NUDGE(4 * j + 3, rate[2][i] * delta[i] * h[j][i]);
                }
            }
            for (int i = 0; i < LANES && first + i < count; i++) errors[(first + i) * years + year] = wrong[i];
        }
    }
}
