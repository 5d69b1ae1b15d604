import ij.ImagePlus;
import ij.io.Opener;
import ij.measure.Calibration;
import ij.process.ImageProcessor;
import java.util.StringJoiner;

/** Prints what ImageJ makes of each file, as one line of JSON. */
public class ReadWithImageJ {
    public static void main(String[] paths) {
        for (String path : paths) {
            ImagePlus image = new Opener().openImage(path);
            System.out.println("read " + (image == null ? "null" : describe(image)));
        }
    }

    static String describe(ImagePlus image) {
        Calibration scale = image.getCalibration();
        StringJoiner values = new StringJoiner(",");
        for (int page = 1; page <= image.getStackSize(); page++) {
            ImageProcessor plane = image.getStack().getProcessor(page);
            for (int i = 0; i < plane.getPixelCount(); i++) {
                if (image.getBitDepth() != 24)
                    values.add(String.valueOf(scale.getCValue((double) plane.getf(i))));
                for (int shift = 16; image.getBitDepth() == 24 && shift >= 0; shift -= 8)
                    values.add(String.valueOf(plane.get(i) >> shift & 255));
            }
        }
        return "{\"axes\": [" + image.getNChannels() + "," + image.getNSlices() + ","
            + image.getNFrames() + "], \"voxel\": [" + scale.pixelWidth + "," + scale.pixelDepth
            + "], \"inverted\": " + image.isInvertedLut() + ", \"values\": [" + values + "]}";
    }
}
