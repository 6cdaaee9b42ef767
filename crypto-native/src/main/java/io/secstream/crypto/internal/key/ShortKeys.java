package io.secstream.crypto.internal.key;

import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.key.paillier.KeyDerivation;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;

/** Keys that are quick and can be broken. For tests only. */
public final class ShortKeys {
  private ShortKeys() {}

  /** Like {@link PaillierPrivateKey#derive}, for 512 or 1024 bits. */
  public static PaillierPrivateKey paillier(SecretBytes seed, int modulusBits) {
    if (modulusBits != 512 && modulusBits != 1024) {
      throw new InvalidKeyMaterialException(
          "A short Paillier key has 512 or 1024 bits, not " + modulusBits);
    }
    return PaillierPrivateKey.parse(
        SecretBytes.copyOf(KeyDerivation.derive(seed.reveal(), modulusBits).encode()));
  }
}
