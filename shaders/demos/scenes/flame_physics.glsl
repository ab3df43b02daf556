// The flame's model, in a unit square with the nozzle at the origin. A cell holds fuel, products,
// temperature and soot; the rest is air. Reactions keep fuel + products / 2 as it is.
#define Gas vec4
#define fuel x
#define products y
#define temperature z
#define soot w

const float NOZZLE = 3.0 / 64; // half its width
const float DIFFUSIVITY = 9e-5;

// A round jet also draws air in from before and behind, which is why products displace so little.
float air_in(Gas gas) { return max(1 - gas.fuel - 0.62 * gas.products, 0); }

// How fast fuel burns in the thin sheet where it meets air.
float sheet_rate(Gas gas) {
    return 260 * max(gas.fuel, 0) * air_in(gas) * exp(-1 / (gas.temperature + 0.4));
}

Gas react(Gas gas, float dt) {
    const float heat = gas.temperature, smouldering = 1.6 * gas.fuel * (0.4 + heat);
    const float burnt = min((sheet_rate(gas) + smouldering) * dt, gas.fuel);
    const float cooling = heat * (1.1 + 1.6 * heat * heat);
    const float sooting = 22 * gas.fuel * heat * heat - (2 + 9 * air_in(gas)) * gas.soot;
    return gas + Gas(-burnt, 2 * burnt, 2.3 * burnt - cooling * dt, sooting * dt);
}

float wave(float turns) { return sin(6.2831853 * (fract(turns) - 0.5)); }

// Eddies: waves across and along the jet, turns a second (in 64ths, so time may wrap), and speed.
const vec4 EDDIES[] = {vec4(1.3, 2.1, 76, 0.10),    vec4(-3.7, 3.3, 131, 0.115),
                       vec4(5.3, 4.1, 139, 0.11),   vec4(-7.9, 5.9, 223, 0.085),
                       vec4(6.1, 9.7, 331, 0.075),  vec4(15.1, 8.3, 307, 0.055),
                       vec4(-11.3, 17.9, 617, 0.04)};

// The flow is given, not solved for: a rising plume, stirred more the higher it gets. The volume
// that crosses a line is the difference of this function at its ends, so none is ever lost.
float stream_function(vec2 point, float time, float wind) {
    float stirring = 0;
    [[unroll]] for (int i = 0; i < EDDIES.length(); i++) {
        const vec4 eddy = EDDIES[i];
        const float turns = dot(eddy.xy, point) - fract(eddy.z / 64 * time);
        stirring += eddy.w / (6.2831853 * length(eddy.xy)) * wave(turns);
    }
    const float x = point.x - wind * point.y * point.y;
    const float rise = 0.56 - 0.2 * smoothstep(0, 0.25, point.y) * exp(-4 * point.y);
    return rise * x * inversesqrt(1 + 2 * x * x) +
           stirring * smoothstep(-0.02, 0.42, point.y) * 1.25;
}
