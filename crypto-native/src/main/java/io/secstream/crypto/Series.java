package io.secstream.crypto;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * Names one numbered run of values under a symmetric homomorphic scheme: who sends it, and in which
 * session. Both parts are public. Each series has a key of its own, and its ids count from zero.
 */
public final class Series implements Comparable<Series> {
  /** The most that each part may have. */
  public static final int MAX_PART_BYTES = 255;

  private final byte[] sender;
  private final byte[] session;
  private final int hash;

  /**
   * Copies both parts.
   *
   * @throws IllegalArgumentException if one is longer than {@link #MAX_PART_BYTES}
   */
  public Series(byte[] sender, byte[] session) {
    if (sender.length > MAX_PART_BYTES || session.length > MAX_PART_BYTES) {
      throw new IllegalArgumentException(
          "A sender and a session have at most " + MAX_PART_BYTES + " bytes each");
    }
    this.sender = sender.clone();
    this.session = session.clone();
    this.hash = 31 * Arrays.hashCode(sender) + Arrays.hashCode(session);
  }

  public byte[] sender() {
    return sender.clone();
  }

  public byte[] session() {
    return session.clone();
  }

  @Override
  public int compareTo(Series other) {
    int order = Arrays.compareUnsigned(sender, other.sender);
    return order != 0 ? order : Arrays.compareUnsigned(session, other.session);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Series series
        && Arrays.equals(sender, series.sender)
        && Arrays.equals(session, series.session);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(sender) + "/" + HexFormat.of().formatHex(session);
  }
}
