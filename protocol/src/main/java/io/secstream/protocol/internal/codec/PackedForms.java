package io.secstream.protocol.internal.codec;

import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The parameters and sizes that a packed column has under each additive scheme. */
public final class PackedForms {
  private PackedForms() {}

  public static SaheParameters sahe(Column.Packed column, long keySet) {
    return SaheParameters.of(keySet, column.totalBits());
  }

  /** Columns of one family share a key, so each is a series of its own. */
  public static byte[] saheSession(byte[] buffer, int bootStart, int column) {
    return ByteBuffer.allocate(Envelopes.BOOT_BYTES + Character.BYTES)
        .put(buffer, bootStart, Envelopes.BOOT_BYTES)
        .putChar((char) column)
        .array();
  }

  public static byte[] saheContext(long contractId) {
    return ByteBuffer.allocate(Long.BYTES).putLong(contractId).array();
  }

  public static EcElGamalParameters ecElGamal(Column.Packed column) {
    int magnitudeBits = column.bitsFor(1) - 1;
    return EcElGamalParameters.of(magnitudeBits, column.maxTerms());
  }

  /** The plaintext of a column all of whose slots are of one value. */
  public static BigInteger pack(Column.Packed column, Value value) {
    return SlotLayout.of(column.slotBits())
        .pack(column.slots().stream().map(slot -> slot.derive(value)).toArray(BigInteger[]::new));
  }

  /** The size of the column in an envelope. */
  public static int widthBytes(Column.Packed column, Scheme inForce) {
    return switch (inForce) {
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP -> 2 * inForce.paillierBits() / Byte.SIZE;
      case SAHE -> sahe(column, Envelopes.NO_KEY_SET).valueBytes();
      case EC_ELGAMAL -> ecElGamal(column).ciphertextBytes();
      case PLAIN -> Envelopes.plainPackedBytes(column);
      default -> throw new IllegalArgumentException(inForce + " cannot add");
    };
  }
}
