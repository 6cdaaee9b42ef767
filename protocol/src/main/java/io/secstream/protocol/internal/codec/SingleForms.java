package io.secstream.protocol.internal.codec;

import io.secstream.crypto.SearchConstruction;
import io.secstream.crypto.internal.format.OreFormat;
import io.secstream.crypto.internal.format.SearchHeader;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.ValueType;

/** The parameters and sizes that a single column has under each scheme. */
public final class SingleForms {
  /** Keeps each token once and in no order, which leaks the least. */
  public static final SearchConstruction SEARCH_CONSTRUCTION = SearchConstruction.A;

  /** What is searched is a token's digest: 16 bytes, in Base64. */
  public static final int SEARCH_WORD_BYTES = 22;

  /** What AES-SIV and AES-GCM each add. */
  private static final int TAG_BYTES = 16;

  private static final SearchHeader SEARCH_SIZES =
      new SearchHeader(SEARCH_CONSTRUCTION, SEARCH_WORD_BYTES, 0);

  private SingleForms() {}

  /** The least size of the column in an envelope. */
  public static int minBytes(Column.Single column, Scheme inForce) {
    return inForce.isMultiplicative()
        ? ProductForms.minBytes(inForce)
        : bytes(column, inForce, column.codec().minBytes(), 0);
  }

  public static int maxBytes(Column.Single column, Scheme inForce) {
    // A token takes a byte, and so does what parts it from the next.
    int tokens =
        column.encoding() instanceof ValueType.Textual text ? (text.maxLengthBytes() + 1) / 2 : 0;
    return inForce.isMultiplicative()
        ? ProductForms.maxBytes(inForce)
        : bytes(column, inForce, column.codec().maxBytes(), tokens);
  }

  /** How many of a ciphertext's first bytes name its key; none under most schemes. */
  public static int keyMarkBytes(Scheme inForce) {
    return switch (inForce) {
      case ORE -> OreFormat.ID_BYTES;
      case SEARCH -> SearchHeader.BYTES;
      default -> 0;
    };
  }

  /** The id under which those bytes go to the cloud, among the constants. */
  public static String keyMarkId(DeviceContract contract, int column) {
    return "#key/" + contract.stream() + "/" + column;
  }

  private static int bytes(Column.Single column, Scheme inForce, int encodedBytes, int tokens) {
    return switch (inForce) {
      case PLAIN -> encodedBytes;
      case DET, RANDOM -> encodedBytes + TAG_BYTES;
      case ORE -> OreFormat.sizeBytes(Ranks.of(column.encoding()).range().bits());
      case SEARCH -> SEARCH_SIZES.offsetOf(tokens);
      default -> throw new IllegalArgumentException(inForce + " holds no single value");
    };
  }
}
