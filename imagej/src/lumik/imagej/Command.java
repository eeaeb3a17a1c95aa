package lumik.imagej;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import java.io.IOException;
import java.util.function.BiConsumer;

/** One menu entry. It refuses bad input with an IllegalArgumentException, for the user to read. */
interface Command {
    void run(Session session) throws IOException;

    /** A command that reads the current image, which is locked meanwhile. */
    static Command onImage(BiConsumer<Session, ImagePlus> work) {
        return session -> {
            ImagePlus image = WindowManager.getCurrentImage();
            if (image == null) {
                IJ.noImage();
            } else if (image.lock()) {
                try {
                    work.accept(session, image);
                } finally {
                    image.unlock();
                }
            }
        };
    }

    static void require(boolean holds, String otherwise) {
        if (!holds)
            throw new IllegalArgumentException(otherwise);
    }
}
