#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) buffer Pixels { vec4 pixels[]; };

const uint BOUNCES = 8;
const float NEAREST = 1e-3;
const uint MATTE = 0, METAL = 1, GLASS = 2;

struct Ray { vec3 origin, direction; };
// `number` is a metal's roughness, or a glass's index.
struct Material { uint kind; vec3 tint; float number; };
struct Hit { float distance; vec3 normal; Material material; };
struct Ball { vec3 center; float radius; Material material; };

const Ball BALLS[3] = Ball[](
    Ball(vec3(0.0, 1.0, 0.0), 1.0, Material(GLASS, vec3(1.0), 1.5)),
    Ball(vec3(-2.1, 1.0, -0.9), 1.0, Material(MATTE, vec3(0.75, 0.12, 0.06), 0.0)),
    Ball(vec3(2.1, 1.0, -0.9), 1.0, Material(METAL, vec3(0.9, 0.65, 0.3), 0.03))
);

uint bits(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return (word >> 22) ^ word;
}

float fraction(inout uint state) {
    return float(bits(state) >> 8) / 16777216.0;
}

vec3 direction(inout uint state) {
    float z = fraction(state) * 2.0 - 1.0;
    float angle = (fraction(state) - 0.5) * 6.2831855;
    return vec3(vec2(cos(angle), sin(angle)) * sqrt(1.0 - z * z), z);
}

vec3 at(Ray ray, float distance) {
    return ray.origin + ray.direction * distance;
}

bool try_normalize(inout vec3 vector) {
    float scale = 1.0 / length(vector);
    vector *= scale;
    return !isinf(scale) && scale > 0.0;
}

bool scatter(Material material, vec3 incoming, vec3 normal, inout uint random, out vec3 outgoing) {
    if (material.kind == MATTE) {
        outgoing = normal + direction(random);
        return try_normalize(outgoing);
    }
    if (material.kind == METAL) {
        outgoing = normalize(reflect(incoming, normal) + direction(random) * material.number);
        return dot(outgoing, normal) > 0.0;
    }
    float ratio = 1.0 / material.number;
    if (dot(incoming, normal) >= 0.0) {
        normal = -normal;
        ratio = material.number;
    }
    float head_on = (1.0 - material.number) / (1.0 + material.number), grazing = 1.0 + dot(incoming, normal);
    head_on *= head_on;
    float reflected = head_on + (1.0 - head_on) * grazing * (grazing * grazing) * (grazing * grazing);
    outgoing = refract(incoming, normal, ratio);
    if (!try_normalize(outgoing) || fraction(random) <= reflected) outgoing = reflect(incoming, normal);
    return true;
}

bool hit_ball(Ball ball, Ray ray, out Hit hit) {
    vec3 to_center = ball.center - ray.origin;
    float along = dot(to_center, ray.direction);
    vec3 aside = to_center - ray.direction * along;
    float squared = ball.radius * ball.radius - dot(aside, aside);
    if (squared < 0.0) return false;
    float half_chord = sqrt(squared), distance = along - half_chord;
    if (distance <= NEAREST) distance = along + half_chord;
    if (distance <= NEAREST) return false;
    hit = Hit(distance, normalize(at(ray, distance) - ball.center), ball.material);
    return true;
}

bool hit_floor(Ray ray, out Hit hit) {
    float distance = -ray.origin.y / ray.direction.y;
    if (!(distance >= NEAREST && distance < 1000.0)) return false;
    ivec2 square = ivec2(floor(at(ray, distance).xz));
    float shade = ((square.x + square.y) & 1) == 0 ? 0.6 : 0.3;
    hit = Hit(distance, vec3(0.0, 1.0, 0.0), Material(MATTE, vec3(shade), 0.0));
    return true;
}

Ray camera_ray(vec3 eye, vec3 target, vec2 pixel) {
    vec3 forward = normalize(target - eye), right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec2 across = (pixel - float(n) * 0.5) / float(n);
    return Ray(eye, normalize(mat3(right, cross(forward, right), forward) * vec3(across, 1.05)));
}

vec3 sky(vec3 direction) {
    float sun = max(dot(direction, vec3(-0.6, 0.7, 0.39)), 0.0);
    sun = (sun * sun) * (sun * sun);
    vec3 air = mix(vec3(0.8, 0.8, 0.85), vec3(0.15, 0.3, 0.65), sqrt(max(direction.y, 0.0)));
    return air + vec3(4.5, 3.7, 2.6) * (sun * sun * sun);
}

vec3 light(uvec2 pixel) {
    uint random = 0;
    random = bits(random) ^ (pixel.y << 16 | pixel.x);
    random = bits(random);
    float x = fraction(random), y = fraction(random);
    Ray ray = camera_ray(vec3(0.6, 2.0, 7.5), vec3(0.0, 0.7, 0.0), vec2(pixel) + vec2(x, y));
    vec3 kept = vec3(1.0);
    for (uint bounce = 0; bounce < BOUNCES; bounce++) {
        Hit nearest, hit;
        bool found = hit_floor(ray, nearest);
        for (uint i = 0; i < 3; i++) {
            if (hit_ball(BALLS[i], ray, hit) && (!found || hit.distance < nearest.distance)) {
                nearest = hit;
                found = true;
            }
        }
        if (!found) return kept * sky(ray.direction);
        vec3 outgoing;
        if (!scatter(nearest.material, ray.direction, nearest.normal, random, outgoing)) break;
        ray = Ray(at(ray, nearest.distance), outgoing);
        kept *= nearest.material.tint;
    }
    return vec3(0.0);
}

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
    if (id.x >= n || id.y >= n) return;
    vec3 sum = light(id);
    pixels[id.y * n + id.x] = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), 1.0);
}
