package io.secstream.crypto.evaluate;

import io.secstream.crypto.Backend;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.internal.evaluate.CiphertextGroup;
import java.util.List;

/**
 * Packs Paillier ciphertexts into one without the private key, so that one decryption opens them
 * all. Thread-safe.
 *
 * <p>With 8-bit slots, ciphertexts of −1 and 5 become one of 5·256 − 1, which {@link
 * SlotLayout#unpack} reads. The caller answers for each plaintext fitting its slot, sign included.
 * One damaged ciphertext spoils its whole pack, which unpacking notices.
 */
public final class PaillierPacker {
  private final PaillierPublicKey key;
  private final CiphertextGroup group;

  /** Runs on the {@linkplain Backend#active active} back end. */
  public PaillierPacker(PaillierPublicKey key) {
    this(key, Backend.active());
  }

  /**
   * Runs on a chosen back end.
   *
   * @throws io.secstream.crypto.BackendUnavailableException if that cannot run here
   */
  public PaillierPacker(PaillierPublicKey key, Backend backend) {
    this.key = key;
    this.group = PaillierGroups.of(key, backend);
  }

  /** How many slots of this width fit one ciphertext beside the spare bits; 0 if none does. */
  public int capacity(int slotBits) {
    if (slotBits < 1) {
      throw new IllegalArgumentException("A slot needs at least one bit, not " + slotBits);
    }
    return SlotLayout.capacityBits(key.modulusBits()) / slotBits;
  }

  /**
   * One ciphertext for each list, of the sum of m<sub>i</sub>·2<sup>i·slotBits</sup>: the first
   * item is lowest. Each item after the first costs {@code slotBits} squarings. Many lists in one
   * call are faster than one at a time.
   *
   * @throws PlaintextRangeException if a list is longer than the {@link #capacity}
   * @throws io.secstream.crypto.InvalidCiphertextException if the key does not accept an item
   */
  public List<byte[]> pack(List<List<byte[]>> packs, int slotBits) {
    int capacity = capacity(slotBits);
    for (List<byte[]> items : packs) {
      if (items.size() > capacity) {
        throw new PlaintextRangeException(
            "A ciphertext under %s holds %d slots of %d bits, not %d"
                .formatted(key, capacity, slotBits, items.size()));
      }
      items.forEach(item -> key.check(item, 0, item.length));
    }
    return group.pack(packs, slotBits);
  }
}
