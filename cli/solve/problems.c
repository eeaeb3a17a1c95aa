#include "problems.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "files/batch.h"
#include "files/input.h"
#include "files/output.h"
#include "io/depth.h"
#include "io/system.h"
#include "progress.h"
#include "values.h"

/* The planes of a file that are held at once: one, or those of a time point. */
typedef struct group {
    lumik_view pixels; /* (z, channel, y, x, sample) */
    bool is_shared;    /* by all problems, so it is read once */
} group;

typedef struct run {
    lumik_context *context;
    lk_problem_files *files;
    lk_files further[LK_MAX_PROBLEM_INPUTS]; /* each may be a folder */
    lk_input readers[LK_MAX_PROBLEM_INPUTS];
    lk_output writers[LK_MAX_PROBLEM_OUTPUTS];
    group inputs[LK_MAX_PROBLEM_INPUTS], outputs[LK_MAX_PROBLEM_OUTPUTS];
    lk_extras extras;
    lk_depth depth;      /* of a group, whose pitch is its channels */
    int64_t done, count; /* problems */
    lumik_convergence worst;
} run;

static lk_exit check_names(const lk_operation *command, const lk_problem_files *files) {
    const lk_files *image = files->image;
    const char *second = files->outputs[1];
    if (!image->input_count || (!image->output && !image->look.path))
        return LK_WRONG_CALL("%s needs an input file and -o FILE; see 'lumik help %s'",
                             lk_dashed(command->name).text, lk_dashed(command->name).text);
    LK_TRY_EXIT(lk_check_outputs(image));
    if (image->is_batch && (second || files->finish))
        return LK_WRONG_CALL("-o FOLDER/ allows no further output");
    if (second && !lk_is_output_name(second))
        return LK_WRONG_CALL("%s: the name must end in " LK_OUTPUT_EXTENSIONS, second);
    const char *const others[] = {image->output, image->look.path};
    for (int i = 0; second && i < LK_COUNT(others); i++)
        if (others[i] && (!strcmp(second, others[i]) || lk_same_file(second, others[i])))
            return LK_WRONG_CALL("%s is named for two outputs", second);
    return lk_protect_inputs(image, second);
}

static lk_exit protect_further_inputs(const lk_problem_files *files) {
    const char *const outputs[] = {files->image->output, files->image->look.path,
                                   files->outputs[1]};
    for (int to = 0; to < LK_COUNT(outputs); to++)
        for (int from = 1; outputs[to] && from < LK_MAX_PROBLEM_INPUTS; from++)
            if (files->inputs[from])
                LK_TRY_EXIT(lk_protect_input(files->inputs[from], outputs[to]));
    return LK_EXIT_OK;
}

static bool has_output(const lk_problem_files *files, int index) {
    return !index || files->outputs[index];
}

static lk_exit make_group(const run *job, const lk_layout *layout, group *made) {
    made->is_shared = layout->planes != job->readers[0].layout.planes;
    const lumik_view like = {
        .type = layout->type,
        .rank = 5,
        .shape = {job->depth.planes, made->is_shared ? 1 : job->depth.pitch, layout->height,
                  layout->width, layout->channels},
    };
    return lk_report_status(job->context,
                            lumik_allocate(job->context, &like, LUMIK_MEMORY_HOST, &made->pixels));
}

static lk_exit open_input(run *job, int index) {
    lk_input *input = &job->readers[index];
    lk_files *further = &job->further[index];
    if (index)
        LK_TRY_EXIT(lk_take_inputs(further, (char **)&job->files->inputs[index], 1));
    LK_TRY_EXIT(lk_input_open_stack(input, index ? further : job->files->image, true));
    lk_reader *reader = input->reader;
    if (!index && job->files->volumes &&
        !lk_find_volumes(&input->layout, &reader->file, &job->depth))
        return lk_report_file(&reader->file);
    const lk_layout *own = &input->layout, *image = &job->readers[0].layout;
    if (own->width != image->width || own->height != image->height ||
        (own->planes != image->planes && own->planes != job->depth.planes) ||
        (own->channels != image->channels && own->channels != 1))
        return LK_FAILURE(
            "%s: it is %lldx%lldx%lld with %lld a pixel, but %s is %lldx%lldx%lld with %lld",
            reader->file.path, (long long)own->width, (long long)own->height,
            (long long)own->planes, (long long)own->channels, job->files->inputs[0],
            (long long)image->width, (long long)image->height, (long long)image->planes,
            (long long)image->channels);
    return make_group(job, own, &job->inputs[index]);
}

static lumik_type output_type(const lk_problem_files *files, int index, lumik_type image) {
    return files->types[index]                        ? (lumik_type)files->types[index]
           : files->gives_reals && image != LUMIK_F64 ? LUMIK_F32
                                                      : image;
}

static lk_exit open_files(run *job) {
    const lk_problem_files *files = job->files;
    for (int i = 0; i < LK_MAX_PROBLEM_INPUTS; i++)
        if (files->inputs[i])
            LK_TRY_EXIT(open_input(job, i));
    const lk_layout *image = &job->readers[0].layout;
    job->count = image->planes / job->depth.planes * image->channels;
    if (files->needs_one && job->count > 1)
        return LK_WRONG_CALL("%s needs one %s, but %s has %lld", files->needs_one,
                             files->volumes ? "volume" : "plane", files->inputs[0],
                             (long long)job->count);
    for (int i = 0; i < LK_MAX_PROBLEM_OUTPUTS && has_output(files, i); i++) {
        lk_layout layout = *image;
        layout.type = output_type(files, i, image->type);
        /* Times and labels have no use for the colours and ranges of speeds. */
        if (files->gives_reals && layout.metadata.extras) {
            job->extras = *layout.metadata.extras;
            job->extras.type = 0;
            job->extras.min_is_white = false;
            layout.metadata.extras = &job->extras;
        }
        LK_TRY_EXIT(lk_output_open(&job->writers[i], files->outputs[i],
                                   i ? NULL : &files->image->look, &layout));
        LK_TRY_EXIT(make_group(job, &layout, &job->outputs[i]));
    }
    return LK_EXIT_OK;
}

static int64_t plane_count(const group *planes) {
    return planes->pixels.shape[0] * planes->pixels.shape[1];
}

static void *plane_of(const group *planes, int64_t index) {
    return (char *)planes->pixels.data + index * planes->pixels.strides[1];
}

/* (y, x) or (z, y, x). */
static lumik_view problem_in(const run *job, const group *planes, int64_t channel, int64_t sample) {
    const lumik_view *all = &planes->pixels;
    lumik_view part = {
        .data = (char *)plane_of(planes, channel % all->shape[1]) +
                sample % all->shape[4] * all->strides[4],
        .type = all->type,
    };
    static const int axes[] = {0, 2, 3};
    for (int i = !job->files->volumes; i < LK_COUNT(axes); i++, part.rank++) {
        part.shape[part.rank] = all->shape[axes[i]];
        part.strides[part.rank] = all->strides[axes[i]];
    }
    return part;
}

static lumik_status call(const run *job, const lumik_view *views, lumik_convergence *convergence) {
    const lk_problem_files *files = job->files;
    const lumik_view *inputs[LK_MAX_PROBLEM_INPUTS], *outputs[LK_MAX_PROBLEM_OUTPUTS];
    for (int i = 0; i < LK_MAX_PROBLEM_INPUTS; i++)
        inputs[i] = files->inputs[i] ? &views[i] : NULL;
    for (int i = 0; i < LK_MAX_PROBLEM_OUTPUTS; i++)
        outputs[i] = has_output(files, i) ? &views[LK_MAX_PROBLEM_INPUTS + i] : NULL;
    return files->solve(job->context, files->user, inputs, outputs, convergence);
}

static lk_exit check_call(const run *job) {
    lumik_view views[LK_MAX_PROBLEM_INPUTS + LK_MAX_PROBLEM_OUTPUTS];
    for (int i = 0; i < LK_COUNT(views); i++) {
        const int output = i - LK_MAX_PROBLEM_INPUTS;
        const lumik_type type = output < 0 ? LUMIK_F64 : output_type(job->files, output, LUMIK_F64);
        views[i] = lumik_view_compact(NULL, type, 2 + job->files->volumes, (int64_t[3]){0});
    }
    return lk_report_status(job->context, call(job, views, NULL));
}

static lk_exit solve_problem(run *job, int64_t channel, int64_t sample) {
    const lk_problem_files *files = job->files;
    lumik_view views[LK_MAX_PROBLEM_INPUTS + LK_MAX_PROBLEM_OUTPUTS];
    for (int i = 0; i < LK_COUNT(views); i++) {
        const group *planes =
            i < LK_MAX_PROBLEM_INPUTS ? &job->inputs[i] : &job->outputs[i - LK_MAX_PROBLEM_INPUTS];
        if (planes->pixels.data)
            views[i] = problem_in(job, planes, channel, sample);
    }
    lumik_convergence ended = {.size = sizeof(ended), .converged = 1};
    const lumik_status status = call(job, views, &ended);
    if (status && status != LUMIK_ERROR_CANCELLED) {
        lk_message place = {""};
        if (job->count > 1)
            lk_append(&place, ", %s %lld", files->volumes ? "volume" : "plane",
                      (long long)job->done + 1);
        return LK_FAILURE("%s%s, as (%sy, x): %s", files->inputs[0], place.text,
                          files->volumes ? "z, " : "", lumik_context_error(job->context));
    }
    job->worst.iterations = lk_max(job->worst.iterations, ended.iterations);
    job->worst.residual = fmax(job->worst.residual, ended.residual);
    job->worst.converged &= ended.converged;
    job->done++;
    return lk_report_status(job->context, status);
}

static lk_exit solve_group(run *job) {
    for (int i = 0; i < LK_MAX_PROBLEM_INPUTS; i++) {
        const group *input = &job->inputs[i];
        for (int64_t plane = 0; plane < plane_count(input) && !(input->is_shared && job->done);
             plane++)
            if (!lk_input_read(&job->readers[i], plane_of(input, plane)))
                return lk_report_file(&job->readers[i].reader->file);
        if (job->files->inputs[i])
            lk_input_report_notice(&job->readers[i]);
    }
    for (int64_t channel = 0; channel < job->depth.pitch; channel++)
        for (int64_t sample = 0; sample < job->readers[0].layout.channels; sample++)
            LK_TRY_EXIT(solve_problem(job, channel, sample));
    for (int i = 0; i < LK_MAX_PROBLEM_OUTPUTS; i++)
        for (int64_t plane = 0; plane < plane_count(&job->outputs[i]); plane++)
            if (!lk_output_write(&job->writers[i], plane_of(&job->outputs[i], plane)))
                return lk_report_file(&job->writers[i].writer.file);
    return LK_EXIT_OK;
}

static int on_progress(void *user, double done) {
    const run *job = user;
    lk_progress_show(((double)job->done + done) / (double)job->count);
    return 0;
}

static lk_exit solve_all(run *job) {
    const lk_problem_files *files = job->files;
    LK_TRY_EXIT(protect_further_inputs(files));
    LK_TRY_EXIT(open_files(job));
    lumik_context_set_progress(job->context, on_progress, job);
    while (job->done < job->count)
        LK_TRY_EXIT(solve_group(job));
    const lumik_view last = problem_in(job, &job->outputs[0], 0, 0);
    if (files->finish)
        LK_TRY_EXIT(files->finish(job->context, files->user, &last));
    for (int i = LK_MAX_PROBLEM_OUTPUTS - 1; i >= 0; i--)
        LK_TRY_EXIT(lk_output_commit(&job->writers[i]));
    return LK_EXIT_OK;
}

static void report(const lumik_convergence *ended, bool has_standard_output) {
    if (has_standard_output)
        printf("iterations,residual,converged\n%lld,%.9g,%d\n", (long long)ended->iterations,
               ended->residual, (int)ended->converged);
    if (!ended->converged)
        lk_say("not converged after %lld iterations", (long long)ended->iterations);
}

/* `user` is a run with no files open, which gathers the worst convergence. */
static lk_exit solve_image(const lk_files *image, void *user) {
    run *all = user, job = *all;
    job.files->image = image;
    job.files->inputs[0] = image->inputs[0];
    job.files->outputs[0] = image->output;
    const lk_exit result = solve_all(&job);
    if (!result)
        all->worst = job.worst;
    for (int i = 0; i < LK_MAX_PROBLEM_OUTPUTS; i++) {
        lk_output_close(&job.writers[i]);
        lumik_free(&job.outputs[i].pixels);
    }
    for (int i = 0; i < LK_MAX_PROBLEM_INPUTS; i++) {
        lk_input_close(&job.readers[i]);
        lk_files_free(&job.further[i]);
        lumik_free(&job.inputs[i].pixels);
    }
    return result;
}

lk_exit lk_solve_files(lumik_context *context, const lk_operation *command,
                       const lk_problem_files *files) {
    lk_problem_files own = *files;
    run all = {context, &own, .depth = {1, 1}, .worst.converged = 1};
    const char *output = files->image->output;
    LK_TRY_EXIT(check_names(command, files));
    LK_TRY_EXIT(check_call(&all));
    LK_TRY_EXIT(lk_run_on_files(files->image, context, solve_image, &all));
    if (files->reports)
        report(&all.worst, !output || strcmp(output, "-") != 0);
    return LK_EXIT_OK;
}
