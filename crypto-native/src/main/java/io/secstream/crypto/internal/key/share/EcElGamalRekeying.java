package io.secstream.crypto.internal.key.share;

import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.share.EcElGamalRekeyToken;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import java.math.BigInteger;
import org.bouncycastle.util.BigIntegers;

/** Makes the token that moves EC-ElGamal ciphertexts between two keys of one holder. */
public final class EcElGamalRekeying {
  private EcElGamalRekeying() {}

  public static EcElGamalRekeyToken between(EcElGamalPrivateKey old, EcElGamalPrivateKey next) {
    BigInteger factor =
        scalarOf(old)
            .multiply(BigIntegers.modOddInverse(P256.ORDER, scalarOf(next)))
            .mod(P256.ORDER);
    return new EcElGamalRekeyToken(old.publicKey(), next.publicKey(), factor);
  }

  private static BigInteger scalarOf(EcElGamalPrivateKey key) {
    return FixedWidth.decode(ElGamalKeyFormat.CURVE_PRIVATE.body(key.toBytes().reveal()));
  }
}
