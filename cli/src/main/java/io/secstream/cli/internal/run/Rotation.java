package io.secstream.cli.internal.run;

import java.util.List;
import java.util.stream.LongStream;

/**
 * How a run spreads its devices over groups, and rotates those.
 *
 * @param everyReadings after how many the next group is rotated; zero for never
 */
public record Rotation(int groupCount, long everyReadings) {
  public static final Rotation NONE = new Rotation(1, 0);

  public List<String> groups() {
    return LongStream.range(0, groupCount).mapToObj(this::group).toList();
  }

  /** The groups take turns, both in getting a device and in being rotated. */
  public String group(long turn) {
    return groupCount == 1 ? "default" : "group-" + (turn % groupCount + 1);
  }
}
