/* The files that a command names, and the flags that say how to read and write them. */
#ifndef LK_CLI_FILES_REQUEST_H
#define LK_CLI_FILES_REQUEST_H

#include "flags.h"
#include "io/formats.h"
#include "messages.h"

typedef enum lk_projection { LK_PROJECT_MAX = 1, LK_PROJECT_MIN, LK_PROJECT_MEAN } lk_projection;

/* Zero where a flag is not given. */
typedef struct lk_look {
    const char *path;
    int64_t colour_map, projection;
    double range[2];
} lk_look;

typedef struct lk_files {
    const char *const *inputs;
    int input_count;
    lk_raw_format raw;

    const char *output;
    bool is_batch;   /* the output is a folder, with a file for each input */
    int64_t format;  /* of those, from 1 in lk_batch_formats; or 0 for that of each input */
    bool only_looks; /* the output is the preview */
    lk_look look;

    /* For request.c. */
    bool keeps_order;
    int64_t byte_order;
    unsigned flags_seen;
    char **listed;
} lk_files;

extern const char *const lk_batch_formats[];

typedef enum lk_file_flags {
    LK_INPUT_FLAGS = 1,
    LK_LOOK_FLAGS = 2,
    LK_OUTPUT_FLAGS = 4,
    LK_ALL_FILE_FLAGS = 7,
} lk_file_flags;

/* Before the flags that all commands have. */
void lk_add_file_flags(lk_flags *flags, lk_file_flags which);

/* Takes those that are given, and the output. It may be called for several lists. */
lk_exit lk_take_file_flags(lk_files *files, lumik_context *context, const lk_flags *flags);

/* Then takes the inputs: the files of a folder, or the words, which it may sort. Call
 * lk_files_free() whether or not this succeeds. */
lk_exit lk_take_inputs(lk_files *files, char **words, int count);
void lk_files_free(lk_files *files);

/* For a command that writes an image or a preview. */
lk_exit lk_check_outputs(const lk_files *files);

/* Refuses an output that is one of the inputs. */
lk_exit lk_protect_inputs(const lk_files *files, const char *output);

#define LK_INPUTS_HELP                                                                             \
    "a TIFF, PNG, JPEG or NPY file; numbered files, or their folder, as one stack; a pipe, or - "  \
    "for standard input"
#define LK_OUTPUT_HELP                                                                             \
    "the file to write: " LK_OUTPUT_EXTENSIONS "; - for NPY on standard output; or FOLDER/ for a " \
    "file from each input"

#endif
