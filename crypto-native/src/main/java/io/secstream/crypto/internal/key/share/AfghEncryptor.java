package io.secstream.crypto.internal.key.share;

import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.SumRange;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Encrypts signed numbers under an AFGH public key, each residue with randomness of its own.
 * Thread-safe.
 */
public record AfghEncryptor(AfghPublicKey key, SumRange range) {
  public AfghCiphertext encrypt(BigInteger signed) {
    if (signed.abs().compareTo(range.boundOf(1)) > 0) {
      throw new PlaintextRangeException("A number is too large for the AFGH range, " + range);
    }
    return new AfghCiphertext(
        key, range, Arrays.stream(range.residues().split(signed)).mapToObj(key::encrypt).toList());
  }
}
