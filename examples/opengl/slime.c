/* A playable slime on SDL 2 and OpenGL 3.3. Walk with W A S D or the arrows, jump with Space, and melt with Shift.
 * "slime FRAMES PICTURE.bmp" walks to the right for so many frames, saves the last, and quits. */
#include <SDL.h>
#include <epoxy/gl.h>
#include <ooze/ooze.h>
#include <stdio.h>
#include <stdlib.h>

enum { kWidth = 960, kHeight = 540 };

typedef struct Vertex {
    float position[3], normal[3], absorption[3], thickness;
} Vertex;

static void require(int is_fine, const char* why) {
    if (is_fine) return;
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void check(OozeResult result) { require(result == OOZE_OK, ooze_last_error()); }

static char* read_shader(const char* name) {
    char path[4096];
    snprintf(path, sizeof path, "%s%s", SDL_GetBasePath(), name);
    char* text = SDL_LoadFile(path, NULL);
    require(text != NULL, SDL_GetError());
    return text;
}

/* `part` selects the goo or the backdrop in slime.glsl. */
static GLuint make_program(const char* part) {
    const GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; ++stage) {
        const GLuint shader = glCreateShader(stage == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        const char* texts[] = {"#version 330\n", stage == 0 ? "#define VERTEX\n" : "", part,
                               read_shader("ooze_goo.glsl"), read_shader("slime.glsl")};
        glShaderSource(shader, 5, texts, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint is_linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    require(is_linked, "The shaders did not compile.");
    return program;
}

/* Ooze writes the mesh straight into the GPU's buffers, with positions from the goo's centre. */
static void upload_mesh(OozeWorld* world, OozeGooId goo, const OozeGooMeshInfo* info) {
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(info->vertex_count * sizeof(Vertex)), NULL, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(info->triangle_count * 3 * sizeof(uint32_t)), NULL,
                 GL_STREAM_DRAW);
    Vertex* vertices = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    OozeGooMeshDef mesh;
    ooze_goo_mesh_def_init(&mesh, sizeof mesh);
    SDL_memcpy(mesh.origin, info->center, sizeof mesh.origin);
    mesh.vertex_capacity = info->vertex_count;
    mesh.triangle_capacity = info->triangle_count;
    mesh.stride = sizeof(Vertex);
    mesh.positions = vertices->position;
    mesh.normals = vertices->normal;
    mesh.absorptions = vertices->absorption;
    mesh.thicknesses = &vertices->thickness;
    mesh.indices = glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_WRITE_ONLY);
    check(ooze_goo_write_mesh(world, goo, &mesh));
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
}

static void draw(const GLuint programs[2], const OozeGooMeshInfo* info) {
    for (int i = 0; i < 2; ++i) {
        glUseProgram(programs[i]);
        glUniform3f(glGetUniformLocation(programs[i], "center"), (float)info->center[0], (float)info->center[1],
                    (float)info->center[2]);
        glUniform3fv(glGetUniformLocation(programs[i], "mean_absorption"), 1, info->absorption);
        glUniform3f(glGetUniformLocation(programs[i], "look"), info->scattering, info->ior, info->roughness);
    }
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(programs[0]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, kWidth, kHeight, 0); /* the picture that the goo refracts */
    glUseProgram(programs[1]);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * info->triangle_count), GL_UNSIGNED_INT, NULL);
}

static void save_picture(const char* path) {
    SDL_Surface* picture = SDL_CreateRGBSurfaceWithFormat(0, kWidth, kHeight, 24, SDL_PIXELFORMAT_RGB24);
    for (int row = 0; row < kHeight; ++row)
        glReadPixels(0, kHeight - 1 - row, kWidth, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     (char*)picture->pixels + (ptrdiff_t)row * picture->pitch);
    require(SDL_SaveBMP(picture, path) == 0, SDL_GetError());
}

int main(int argc, char** argv) {
    require(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, 4);
    SDL_Window* window =
        SDL_CreateWindow("Ooze", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth, kHeight, SDL_WINDOW_OPENGL);
    require(window != NULL && SDL_GL_CreateContext(window) != NULL, SDL_GetError());
    const GLuint programs[2] = {make_program("#define BACKDROP\n"), make_program("")};
    GLuint layout, buffers[2];
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    for (GLuint i = 0; i < 3; ++i) {
        glEnableVertexAttribArray(i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer. */
        glVertexAttribPointer(i, i < 2 ? 3 : 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void*)(sizeof(float[3]) * i));
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glEnable(GL_DEPTH_TEST);

    OozeWorldDef world_def;
    ooze_world_def_init(&world_def, sizeof world_def);
    OozeWorld* world;
    check(ooze_world_create(&world_def, &world));
    OozeGooDef goo_def;
    ooze_goo_def_init(&goo_def, sizeof goo_def);
    goo_def.position[1] = 0.5;
    OozeGooId goo;
    check(ooze_goo_create(world, &goo_def, &goo));

    const long frames = argc > 2 ? SDL_strtol(argv[1], NULL, 10) : -1;
    const Uint8* keys = SDL_GetKeyboardState(NULL);
    Uint64 last = SDL_GetPerformanceCounter();
    for (long frame = 0; frame != frames && !SDL_QuitRequested(); ++frame) {
        const int right =
            keys[SDL_SCANCODE_D] + keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_A] - keys[SDL_SCANCODE_LEFT];
        const int back = keys[SDL_SCANCODE_S] + keys[SDL_SCANCODE_DOWN] - keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_UP];
        check(ooze_goo_move(world, goo, (float[]){frames > 0 ? 1.2f : 1.2f * (float)right, 0, 1.2f * (float)back}));
        check(ooze_goo_set_hold(world, goo, keys[SDL_SCANCODE_LSHIFT] ? 0 : 1));
        if (keys[SDL_SCANCODE_SPACE]) check(ooze_goo_jump(world, goo, 3.2f));
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);

        OozeGooMeshInfo info;
        check(ooze_goo_get_mesh_info(world, goo, OOZE_DETAIL_HIGH, &info, sizeof info));
        upload_mesh(world, goo, &info);
        /* The next step runs while this frame is drawn. */
        const Uint64 now = SDL_GetPerformanceCounter();
        check(ooze_world_start_step(
            world, frames > 0 ? OOZE_STEP_SECONDS : (double)(now - last) / (double)SDL_GetPerformanceFrequency()));
        last = now;
        draw(programs, &info);
        if (frame + 1 == frames) save_picture(argv[2]);
        SDL_GL_SwapWindow(window);
        check(ooze_world_finish_step(world));
    }
    ooze_world_destroy(world);
    SDL_Quit();
    return 0;
}
