package io.secstream.runtime.internal.stage;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The records of one partition from one offset up to another, in a single array. An engine moves
 * the array as it is, and operators read ciphertexts straight from it.
 */
public final class Batch {
  private static final int PARTITION = 0;
  private static final int FROM_OFFSET = PARTITION + Integer.BYTES;
  private static final int NEXT_OFFSET = FROM_OFFSET + Long.BYTES;
  private static final int PLACE = NEXT_OFFSET + Long.BYTES;
  private static final int HEADER_BYTES = PLACE + 1;
  private static final int RECORD_HEADER_BYTES = 2 * Long.BYTES + Integer.BYTES;

  /** Where a batch stands in its partition. */
  public enum Place {
    /** Nothing more is waiting. */
    LATEST(0),
    /** More is waiting, so a commit can be put off a little. */
    BACKLOG(1),
    /** The records before it are gone from Kafka. */
    OLDEST_KEPT(2);

    private final byte code;

    Place(int code) {
      this.code = (byte) code;
    }
  }

  private final byte[] bytes;
  private final ByteBuffer frame;

  public Batch(byte[] bytes) {
    this.bytes = bytes;
    this.frame = ByteBuffer.wrap(bytes);
  }

  public byte[] frame() {
    return bytes;
  }

  public int partition() {
    return frame.getInt(PARTITION);
  }

  public long fromOffset() {
    return frame.getLong(FROM_OFFSET);
  }

  /** The offset after the batch. Offsets may have gaps, which transactions leave. */
  public long nextOffset() {
    return frame.getLong(NEXT_OFFSET);
  }

  public Place place() {
    return Arrays.stream(Place.values())
        .filter(place -> place.code == bytes[PLACE])
        .findAny()
        .orElseThrow();
  }

  /** A cursor before the first record whose offset is at least {@code offset}. */
  public Cursor from(long offset) {
    return new Cursor(offset);
  }

  /** Steps through a batch's records without copying them. */
  public final class Cursor {
    private final long firstOffset;
    private int header;
    private int start = HEADER_BYTES;
    private int length;

    private Cursor(long firstOffset) {
      this.firstOffset = firstOffset;
    }

    public boolean next() {
      while (start + length < frame.limit()) {
        header = start + length;
        start = header + RECORD_HEADER_BYTES;
        length = frame.getInt(header + 2 * Long.BYTES);
        if (offset() >= firstOffset) {
          return true;
        }
      }
      return false;
    }

    public long offset() {
      return frame.getLong(header);
    }

    /** When the broker took the record. */
    public long arrivalMillis() {
      return frame.getLong(header + Long.BYTES);
    }

    /** The array that holds the record's value, from {@link #start} for {@link #length} bytes. */
    public byte[] buffer() {
      return bytes;
    }

    public int start() {
      return start;
    }

    public int length() {
      return length;
    }

    public byte[] copy() {
      return Arrays.copyOfRange(buffer(), start, start + length);
    }
  }

  /** Fills a batch whose size is known beforehand. */
  public static final class Builder {
    private final ByteBuffer frame;

    public Builder(int records, int valueBytes) {
      frame = ByteBuffer.allocate(HEADER_BYTES + records * RECORD_HEADER_BYTES + valueBytes);
      frame.position(HEADER_BYTES);
    }

    public void add(long offset, long arrivalMillis, ByteBuffer value) {
      frame.putLong(offset).putLong(arrivalMillis).putInt(value.remaining()).put(value);
    }

    public Batch build(int partition, long fromOffset, long nextOffset, Place place) {
      frame.putInt(PARTITION, partition).putLong(FROM_OFFSET, fromOffset);
      frame.putLong(NEXT_OFFSET, nextOffset).put(PLACE, place.code);
      return new Batch(frame.array());
    }
  }
}
