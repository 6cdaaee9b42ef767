package io.secstream.crypto.internal.format;

import io.secstream.crypto.InvalidKeyMaterialException;
import java.util.Arrays;
import java.util.Map;

/**
 * A stored key or token of either ElGamal, or of AFGH: version, kind, the group's size in bits,
 * then its numbers.
 */
public enum ElGamalKeyFormat {
  CURVE_PUBLIC("EC-ElGamal public key", 'E', Map.of(256, 33)),
  CURVE_PRIVATE("EC-ElGamal private key", 'e', Map.of(256, 32)),
  CURVE_REKEY_TOKEN("EC-ElGamal re-keying token", 'k', Map.of(256, 2 * 33 + 32)),
  AFGH_PUBLIC("AFGH public key", 'A', Map.of(381, 48 + 96)),
  AFGH_PRIVATE("AFGH private key", 'a', Map.of(381, 32)),
  AFGH_SHARE_TOKEN("AFGH sharing token", 's', Map.of(381, 2 * (48 + 96) + 96)),
  AFGH_REKEY_TOKEN("AFGH re-keying token", 'r', Map.of(381, 2 * (48 + 96) + 32)),
  PUBLIC("ElGamal public key", 'G', Map.of(2048, 256 + 33, 3072, 384 + 33)),
  PRIVATE("ElGamal private key", 'g', Map.of(2048, 32 + 32, 3072, 40 + 32));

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

  /** For a kind that has only one size of group. */
  public byte[] encode(byte[]... numbers) {
    return encode(bodyBytesByGroupBits.keySet().iterator().next(), numbers);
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
    return new InvalidKeyMaterialException("Cannot read the %s: %s".formatted(label, reason));
  }
}
