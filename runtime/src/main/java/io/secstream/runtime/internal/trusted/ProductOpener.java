package io.secstream.runtime.internal.trusted;

import io.secstream.crypto.DivisionByZeroException;
import io.secstream.crypto.Fraction;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.evaluate.SmheCiphertext;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.ProductCell;
import io.secstream.runtime.internal.vertex.Exact;
import java.math.BigInteger;
import java.util.Optional;

/** Decrypts the products of one stream, and checks their public bounds. */
final class ProductOpener {
  private final DeviceContract contract;
  private final long contractId;
  private final TrustedKeys keys;
  private long decryptions;

  ProductOpener(DeviceContract contract, long contractId, TrustedKeys keys) {
    this.contract = contract;
    this.contractId = contractId;
    this.keys = keys;
  }

  long decryptions() {
    return decryptions;
  }

  /** The fraction, without the cell's factor. It is NULL after a division by zero or by NULL. */
  Value open(ProductCell cell) throws DamagedCiphertextException {
    return fractionOf(cell)
        .map(fraction -> Exact.quotient(fraction.numerator(), fraction.denominator()))
        .orElse(Value.ofNull());
  }

  /** The same, and empty for NULL. */
  Optional<Fraction> fractionOf(ProductCell cell) throws DamagedCiphertextException {
    int place = cell.getColumn();
    if (place < 0
        || place >= contract.columns().size()
        || !contract.schemeInForce(contract.columns().get(place)).isMultiplicative()) {
      throw Format.STAGE_RECORD.malformed("a product is of no multiplicative column");
    }
    Column column = contract.columns().get(place);
    keys.requireKept(cell.getKeySet());
    decryptions++;
    try {
      return Optional.of(decrypt(cell, column.key()));
    } catch (DivisionByZeroException e) {
      return Optional.empty();
    } catch (InvalidCiphertextException | PlaintextRangeException e) {
      throw new DamagedCiphertextException(
          column, "is damaged, or multiplies to a value outside its bounds");
    }
  }

  private Fraction decrypt(ProductCell cell, KeyFamily family) {
    byte[] data = cell.getData().toByteArray();
    BigInteger above = new BigInteger(1, cell.getNumeratorBound().toByteArray());
    BigInteger below = new BigInteger(1, cell.getDenominatorBound().toByteArray());
    long keySet = cell.getKeySet();
    if (family.scheme() == Scheme.SMHE) {
      return keys.smhe(keySet, family, contractId)
          .decrypt(SmheCiphertext.parse(ProductForms.smhe(keySet), data, above, below));
    }
    TrustedKeys.ElGamal key = keys.elGamal(keySet, family);
    return key.decryptor().decrypt(ElGamalCiphertext.parse(key.publicKey(), data, above, below));
  }
}
