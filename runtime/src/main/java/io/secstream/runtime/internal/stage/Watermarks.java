package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.wire.Mark;

/** The two watermarks that are not times. */
public final class Watermarks {
  /** Before the first mark. */
  public static final long NONE = Long.MIN_VALUE;

  /** After the end of the input. */
  public static final long END = Long.MAX_VALUE;

  private Watermarks() {}

  /** The watermark that a mark brings, or {@link #NONE}. {@code tickMillis} is that of a tick. */
  public static long of(Mark mark, long tickMillis) {
    return switch (mark.getKindCase()) {
      case WATERMARK_MILLIS -> mark.getWatermarkMillis();
      case TICK -> tickMillis;
      case END -> END;
      default -> NONE;
    };
  }
}
