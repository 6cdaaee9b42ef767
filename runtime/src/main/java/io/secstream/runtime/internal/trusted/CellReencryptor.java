package io.secstream.runtime.internal.trusted;

import com.google.protobuf.ByteString;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.ProductCell;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.SumCell;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Encrypts the cells of one stream anew under another key set, each form in the column that it came
 * from. Counts of terms and bounds stay as they were: they are still true, and the cloud knows
 * them.
 */
final class CellReencryptor {
  private record ColumnId(long keySet, int place) {}

  private record Blank(SumCell.Builder sum, BigInteger packed) {}

  private static final byte[] NO_ASSOCIATED_DATA = {};

  private final DeviceContract contract;
  private final Opener opener;
  private final TrustedKeys keys;
  private final Map<ColumnId, ArithmeticCiphers.Sums> sumCiphers = new HashMap<>();
  private final Map<ColumnId, ArithmeticCiphers.Products> productCiphers = new HashMap<>();
  private final Map<ColumnId, List<Blank>> blanks = new HashMap<>();

  /** New with each start of the stage, so that no nonce is used twice. */
  private final ByteString boot =
      ByteString.copyFrom(SecretBytes.random(Envelopes.BOOT_BYTES).reveal());

  private long nextSequence;

  CellReencryptor(DeviceContract contract, Opener opener, TrustedKeys keys) {
    this.contract = contract;
    this.opener = opener;
    this.keys = keys;
  }

  /**
   * Changes the cell in place; its sums only at {@link #encryptSums}. A damaged form that the cloud
   * merely carries or computes with stays damaged, and so fails the rows that it would have failed.
   *
   * @throws DamagedCiphertextException if it is one that the vertex compares
   */
  void reencrypt(Cell.Builder cell, long keySet) throws DamagedCiphertextException {
    if (cell.hasSearchable()) {
      cell.setSearchable(searchable(cell, keySet));
    }
    if (cell.hasOrdered()) {
      Column.Single column = columnOf(cell.getOrdered(), Scheme.ORE);
      byte[] data = keys.ordered(keySet, column).encrypt(opener.open(cell.getOrdered()));
      cell.setOrdered(replaced(cell.getOrdered(), keySet, data));
    }
    if (cell.hasSingle()) {
      SingleCell single = cell.getSingle();
      cell.setSingle(
          single.getDevice().isEmpty() ? deterministic(single, keySet) : random(single, keySet));
    }
    try {
      if (cell.hasProduct()) {
        reencrypt(cell.getProductBuilder(), keySet);
      }
      for (SumCell.Builder sum : cell.getSumsBuilderList()) {
        leaveBlank(sum, keySet);
      }
    } catch (DamagedCiphertextException e) {
      cell.clearSums().clearProduct().clearClear().setDamage(String.valueOf(e.getMessage()));
    }
  }

  /** The kernel works on many values side by side, and a rotation moves a whole group at once. */
  void encryptSums() {
    blanks.forEach(
        (id, own) -> {
          Iterator<byte[]> ciphertexts =
              sumCiphers
                  .computeIfAbsent(id, absent -> ciphersOf(id).sums())
                  .encrypt(own.stream().map(Blank::packed).toList())
                  .iterator();
          own.forEach(
              blank ->
                  blank
                      .sum()
                      .setKeySet(id.keySet())
                      .setData(ByteString.copyFrom(ciphertexts.next())));
        });
    blanks.clear();
  }

  void forgetKeys() {
    sumCiphers.clear();
    productCiphers.clear();
  }

  private void leaveBlank(SumCell.Builder sum, long keySet) throws DamagedCiphertextException {
    SumCell old = sum.build();
    BigInteger[] totals = opener.sums().open(old);
    blanks
        .computeIfAbsent(new ColumnId(keySet, old.getColumn()), absent -> new ArrayList<>())
        .add(new Blank(sum, SlotLayout.of(opener.sums().columnOf(old).slotBits()).pack(totals)));
  }

  private void reencrypt(ProductCell.Builder product, long keySet)
      throws DamagedCiphertextException {
    // NULL is a division by zero.
    List<BigInteger> parts =
        opener
            .products()
            .fractionOf(product.build())
            .map(fraction -> List.of(fraction.numerator(), fraction.denominator()))
            .orElse(List.of(BigInteger.ZERO, BigInteger.ZERO));
    byte[] data =
        productCiphers
            .computeIfAbsent(
                new ColumnId(keySet, product.getColumn()), id -> ciphersOf(id).products())
            .quotientOf(parts);
    product.setKeySet(keySet).setData(ByteString.copyFrom(data));
  }

  private SingleCell deterministic(SingleCell cell, long keySet) throws DamagedCiphertextException {
    Column.Single column = columnOf(cell, Scheme.DET);
    byte[] encoded = column.codec().encode(opener.open(cell));
    return replaced(
        cell,
        keySet,
        keys.deterministic(keySet, column.key()).encrypt(encoded, NO_ASSOCIATED_DATA));
  }

  /** It keeps its device, whose pseudonym is what the cloud compares. */
  private SingleCell random(SingleCell cell, long keySet) {
    Column.Single column = columnOf(cell, Scheme.RANDOM);
    SingleCell fresh =
        cell.toBuilder().setKeySet(keySet).setBoot(boot).setSequence(nextSequence++).build();
    byte[] encoded;
    try {
      encoded = column.codec().encode(opener.open(cell));
    } catch (DamagedCiphertextException e) {
      return replaced(fresh, keySet, new byte[cell.getData().size()]);
    }
    BootCipher cipher = keys.boot(fresh, column.key(), contract.stream(), opener.contractId());
    return replaced(fresh, keySet, cipher.encrypt(fresh.getColumn(), fresh.getSequence(), encoded));
  }

  /**
   * A searchable text cannot be opened, but the same field always comes with it in a form that can.
   */
  private SingleCell searchable(Cell.Builder cell, long keySet) throws DamagedCiphertextException {
    Column.Single column = columnOf(cell.getSearchable(), Scheme.SEARCH);
    if (!cell.hasSingle() || !opener.single(cell.getSingle()).field().equals(column.field())) {
      throw Format.STAGE_RECORD.malformed("a searchable text comes without its own value");
    }
    return replaced(
        cell.getSearchable(),
        keySet,
        keys.searchable(keySet, column).encrypt(opener.open(cell.getSingle())));
  }

  private Column.Single columnOf(SingleCell cell, Scheme scheme) {
    Column.Single column = opener.single(cell);
    if (contract.schemeInForce(column) != scheme) {
      throw Format.STAGE_RECORD.malformed("a value is not under the scheme of its column");
    }
    return column;
  }

  private ArithmeticCiphers ciphersOf(ColumnId id) {
    Column column = contract.columns().get(id.place());
    return new ArithmeticCiphers(
        column, id.keySet(), keys.material(id.keySet(), column.key()), opener.contractId());
  }

  private static SingleCell replaced(SingleCell cell, long keySet, byte[] data) {
    return cell.toBuilder().setKeySet(keySet).setData(ByteString.copyFrom(data)).build();
  }
}
