package io.secstream.crypto.internal.format;

import io.secstream.crypto.InvalidKeyMaterialException;
import java.util.Arrays;
import java.util.Map;

/** A stored key of either ElGamal: version, kind, the group's size in bits, then its numbers. */
public enum ElGamalKeyFormat {
  CURVE_PUBLIC("EC-ElGamal public", 'E', Map.of(256, 33)),
  CURVE_PRIVATE("EC-ElGamal private", 'e', Map.of(256, 32)),
  PUBLIC("ElGamal public", 'G', Map.of(2048, 256 + 33, 3072, 384 + 33)),
  PRIVATE("ElGamal private", 'g', Map.of(2048, 32 + 32, 3072, 40 + 32));

  private final String label;
  private final char kind;

  @SuppressWarnings("ImmutableEnumChecker") // Made by Map.of.
  private final Map<Integer, Integer> bodyBytesByGroupBits;

  ElGamalKeyFormat(String label, char kind, Map<Integer, Integer> bodyBytesByGroupBits) {
    this.label = label;
    this.kind = kind;
    this.bodyBytesByGroupBits = bodyBytesByGroupBits;
  }

  public byte[] encode(int groupBits, byte[]... numbers) {
    return new KeyHeader(kind, groupBits).followedBy(numbers);
  }

  /** The size of the key's group, after checking the header and the length. */
  public int groupBits(byte[] bytes) {
    KeyHeader header = KeyHeader.read(bytes, this::refusal);
    if (header.kind() != kind) {
      throw refusal("it is another kind of key");
    }
    int groupBits = header.bits();
    Integer bodyBytes = bodyBytesByGroupBits.get(groupBits);
    if (bodyBytes == null) {
      throw refusal("a group of " + groupBits + " bits is not supported");
    }
    KeyHeader.requireBody(bytes, bodyBytes, this::refusal);
    return groupBits;
  }

  /** What follows the header, after the checks of {@link #groupBits}. */
  public byte[] body(byte[] bytes) {
    groupBits(bytes);
    return Arrays.copyOfRange(bytes, KeyHeader.BYTES, bytes.length);
  }

  public InvalidKeyMaterialException refusal(String reason) {
    return new InvalidKeyMaterialException("Cannot read the %s key: %s".formatted(label, reason));
  }
}
