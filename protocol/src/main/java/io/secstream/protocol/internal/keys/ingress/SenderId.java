package io.secstream.protocol.internal.keys.ingress;

import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a reading claims of its sender, and so what the key of its tag is derived from. It can be
 * reused, so that a check allocates nothing.
 */
public final class SenderId {
  private ByteBuffer bytes = ByteBuffer.allocate(128);

  /** The columns in which every reading of a device under one key set has the same name. */
  public static int[] nameColumns(DeviceContract contract) {
    Set<Scheme> deterministic = EnumSet.of(Scheme.PLAIN, Scheme.DET, Scheme.ORE);
    return IntStream.range(0, contract.columns().size())
        .filter(
            place ->
                contract.columns().get(place) instanceof Column.Single column
                    && column.field().equals(contract.deviceField())
                    && deterministic.contains(contract.schemeInForce(column)))
        .toArray();
  }

  public void start(long keySet, byte[] source, int pseudonymStart) {
    bytes.clear().putLong(keySet).put(source, pseudonymStart, Envelopes.PSEUDONYM_BYTES);
  }

  /** Adds the next of the {@link #nameColumns}. */
  public void addName(byte[] source, int start, int length) {
    if (bytes.remaining() < Integer.BYTES + length) {
      bytes = ByteBuffer.allocate(bytes.capacity() + Integer.BYTES + length).put(bytes.flip());
    }
    bytes.putInt(length).put(source, start, length);
  }

  public byte[] buffer() {
    return bytes.array();
  }

  public int length() {
    return bytes.position();
  }
}
