// Equal spheres in a round glass basin. The unit of length is their diameter, and that of time a
// step. An array holds every place and then every motion:
//   place   xyz: the centre, with y up from the floor   w: the paint, from 0 to 1
//   motion  xyz: the velocity                           w: how many spheres it touches
#extension GL_EXT_control_flow_attributes : require

const float RADIUS = 0.5;

layout(binding = 0) uniform World {
    vec4 stirrer; // a large ball: its centre and radius
    vec3 stirrer_velocity;
    float basin_radius;
    ivec3 grid; // cells of one diameter, so that spheres touch only those in the next cells
    uint count;
    float gravity;
};

// What is outside the grid counts to the nearest cell.
ivec3 cell_of(vec3 point) {
    return clamp(ivec3(floor(point + vec3(grid.x / 2, 0, grid.z / 2))), ivec3(0), grid - 1);
}

uint cell_index(ivec3 cell) { return (cell.y * grid.z + cell.z) * grid.x + cell.x; }
