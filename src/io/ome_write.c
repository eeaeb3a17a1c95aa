#include <string.h>

#include "io/calibration.h"
#include "io/ome.h"
#include "io/samples.h"

#define SCHEMA "http://www.openmicroscopy.org/Schemas/OME/2016-06"

static void put_escaped(FILE *xml, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"\t\n\r", *text))
            fprintf(xml, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, xml);
    }
}

/* The schema has a closed list of units. */
static void put_calibration(FILE *xml, const lk_metadata *metadata) {
    const lk_calibration own = lk_calibration_of(metadata);
    for (int axis = LK_X; axis >= 0 && lk_length_unit(own.unit); axis--)
        if (own.size[axis])
            fprintf(xml, " PhysicalSize%c=\"%.*g\" PhysicalSize%cUnit=\"%s\"", "ZYX"[axis],
                    metadata -> is_ome ? 15 : 7, own.size[axis], "ZYX"[axis], own.unit);
    if (lk_time_unit(own.time_unit))
        fprintf(xml, " TimeIncrement=\"%.15g\" TimeIncrementUnit=\"%s\"", own.interval,
                own.time_unit);
}

static void put_channels(FILE *xml, const lk_layout *image, long long index) {
    const lk_metadata *axes = &image->metadata;
    const char *kept = axes->extras && axes->extras->ome_channels ? axes->extras->ome_channels : "";
    for (long long channel = 0; channel < axes->channels; channel++) {
        const int length = (int)strcspn(kept, "\n");
        fprintf(xml, "<Channel ID=\"Channel:%lld:%lld\" SamplesPerPixel=\"%lld\"%.*s", index,
                channel, (long long)image->channels, length, kept);
        kept += length + (kept[length] != 0);
        if (axes->channel_names) {
            fputs(" Name=\"", xml);
            put_escaped(xml, axes->channel_names[channel]);
            fputc('"', xml);
        }
        fputs("/>", xml);
    }
}

static void put_image(FILE *xml, const lk_layout *image, long long index) {
    static const char *const types[] = {"uint8",  "int8",  "uint16", "int16",
                                        "uint32", "int32", "float",  "double"};
    const lk_metadata *axes = &image->metadata;
    fprintf(xml,
            "<Image ID=\"Image:%lld\"><Pixels ID=\"Pixels:%lld\" DimensionOrder=\"XY%s\" "
            "Type=\"%s\" BigEndian=\"%s\" Interleaved=\"%s\" SizeX=\"%lld\" SizeY=\"%lld\" "
            "SizeC=\"%lld\" SizeZ=\"%lld\" SizeT=\"%lld\"",
            index, index, lk_axis_letters(axes), types[image->type - LUMIK_U8],
            lk_is_little_endian() ? "false" : "true", image->channels > 1 ? "true" : "false",
            (long long)image->width, (long long)image->height,
            (long long)axes->channels * image->channels, (long long)axes->slices,
            (long long)axes->frames);
    put_calibration(xml, axes);
    fputc('>', xml);
    put_channels(xml, image, index);
    fprintf(xml, "<TiffData IFD=\"%lld\" PlaneCount=\"%lld\"/></Pixels></Image>",
            index * image->planes, (long long)image->planes);
}

void lk_ome_describe(const lk_layout *layout, FILE *description) {
    lk_layout image = *layout;
    lk_metadata *axes = &image.metadata;
    const lk_extras *extras = axes->extras;
    if (extras && extras->ome_images && extras->planes == layout->planes)
        image.planes /= extras->ome_images;
    if (!lk_has_axes(&image)) {
        axes->channels = axes->frames = 1;
        axes->slices = image.planes;
        axes->extras = NULL;
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?><OME xmlns=\"" SCHEMA "\" "
          "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" "
          "xsi:schemaLocation=\"" SCHEMA " " SCHEMA "/ome.xsd\" Creator=\"lumik\">",
          description);
    for (long long index = 0; index < layout->planes / image.planes; index++)
        put_image(description, &image, index);
    fputs("</OME>", description);
}
