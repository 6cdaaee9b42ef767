package io.secstream.runtime.internal.trusted;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.SumCell;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decrypts the cells of one stream, and checks each against its public bounds. */
final class Opener {
  private static final byte[] NO_ASSOCIATED_DATA = {};

  private final DeviceContract contract;
  private final long contractId;
  private final TrustedKeys keys;
  private final Map<SumCell, BigInteger> decrypted = new HashMap<>();
  private final Map<Integer, SlotLayout> layouts = new HashMap<>();
  private long decryptions;

  Opener(DeviceContract contract, TrustedKeys keys) {
    this.contract = contract;
    this.contractId = Contracts.id(contract);
    this.keys = keys;
  }

  long contractId() {
    return contractId;
  }

  /** How many ciphertexts it has opened. */
  long decryptions() {
    return decryptions;
  }

  /** Decrypts the sums of a batch together, which the kernel does far faster than one by one. */
  void prepare(Stream<SumCell> cells) {
    decrypted.clear();
    cells
        .distinct()
        .filter(cell -> contract.schemeInForce(packed(cell)) == Scheme.PAILLIER)
        .collect(Collectors.groupingBy(cell -> keys.paillier(cell.getKeySet(), packed(cell).key())))
        .forEach(this::decrypt);
  }

  /** The values at these places of a vertex's row. */
  List<Value> open(Row row, List<Integer> places) throws DamagedCiphertextException {
    List<Value> values = new ArrayList<>(places.size());
    for (int place : places) {
      if (place >= row.getCellsCount()) {
        throw Format.STAGE_RECORD.malformed("a row is too short");
      }
      values.add(open(row.getCells(place)));
    }
    return values;
  }

  private Value open(Cell cell) throws DamagedCiphertextException {
    if (cell.hasSingle()) {
      return open(cell.getSingle());
    }
    Value clear = Literals.fromWire(cell.getClear());
    if (!cell.hasSum()) {
      return clear;
    }
    List<Slot> slots = packed(cell.getSum()).slots();
    BigInteger[] totals = open(cell.getSum());
    BigDecimal sum = new BigDecimal(totals[1], slots.get(1).range().scale());
    if (clear instanceof Value.Decimal addend) {
      return new Value.Decimal(sum.add(addend.value()));
    }
    return totals[0].signum() == 0 ? Value.ofNull() : new Value.Decimal(sum);
  }

  Value open(SingleCell cell) throws DamagedCiphertextException {
    Column.Single column = single(cell);
    try {
      Value value = column.codec().decode(decrypt(cell, column));
      return contract
          .fields()
          .get(contract.indexOf(column.field()))
          .type()
          .accept(column.field(), value);
    } catch (InvalidCiphertextException e) {
      throw new DamagedCiphertextException(column, "fails its authentication");
    } catch (IllegalArgumentException e) {
      throw new DamagedCiphertextException(column, "holds no value of the field's type and range");
    }
  }

  /** The total of each slot of a sum that was {@link #prepare}d. */
  BigInteger[] open(SumCell cell) throws DamagedCiphertextException {
    Column.Packed column = packed(cell);
    BigInteger whole =
        contract.schemeInForce(column) == Scheme.PLAIN && !cell.getData().isEmpty()
            ? new BigInteger(cell.getData().toByteArray())
            : decrypted.get(cell);
    BigInteger[] totals = whole == null ? null : unpack(cell, whole);
    if (totals == null) {
      throw new DamagedCiphertextException(column, "is damaged, or was made under another key");
    }
    for (int i = 0; i < totals.length; i++) {
      if (!column.slots().get(i).admits(totals[i], cell.getAdded(), cell.getSubtracted())) {
        throw new DamagedCiphertextException(column, "sums to a value outside its bounds");
      }
    }
    return totals;
  }

  Column.Packed packed(SumCell cell) {
    long added = cell.getAdded();
    long subtracted = cell.getSubtracted();
    if (column(cell.getColumn()) instanceof Column.Packed packed
        && added >= 0
        && subtracted >= 0
        && added <= packed.maxTerms() - subtracted) {
      return packed;
    }
    throw Format.STAGE_RECORD.malformed("a sum is of no packed column, or has too many terms");
  }

  Column.Single single(SingleCell cell) {
    if (column(cell.getColumn()) instanceof Column.Single single) {
      return single;
    }
    throw Format.STAGE_RECORD.malformed("a value is of no single column");
  }

  private @Nullable Column column(int place) {
    return place >= 0 && place < contract.columns().size() ? contract.columns().get(place) : null;
  }

  /** Null if the spare bits above the slots are disturbed. */
  private BigInteger @Nullable [] unpack(SumCell cell, BigInteger whole) {
    try {
      return layouts
          .computeIfAbsent(cell.getColumn(), absent -> SlotLayout.of(packed(cell).slotBits()))
          .unpack(whole);
    } catch (InvalidCiphertextException e) {
      return null;
    }
  }

  /** One bad ciphertext fails a whole call, so the halves are tried until it stands alone. */
  private void decrypt(PaillierDecryptor decryptor, List<SumCell> cells) {
    try {
      Iterator<BigInteger> values =
          decryptor
              .decrypt(cells.stream().map(cell -> cell.getData().toByteArray()).toList())
              .iterator();
      cells.forEach(cell -> decrypted.put(cell, values.next()));
      decryptions += cells.size();
    } catch (InvalidCiphertextException e) {
      if (cells.size() > 1) {
        decrypt(decryptor, cells.subList(0, cells.size() / 2));
        decrypt(decryptor, cells.subList(cells.size() / 2, cells.size()));
      }
    }
  }

  private byte[] decrypt(SingleCell cell, Column.Single column) {
    byte[] data = cell.getData().toByteArray();
    Scheme scheme = contract.schemeInForce(column);
    if (scheme == Scheme.PLAIN) {
      return data;
    }
    decryptions++;
    return scheme == Scheme.DET
        ? keys.deterministic(cell.getKeySet(), column.key()).decrypt(data, NO_ASSOCIATED_DATA)
        : keys.boot(cell, column.key(), contract.stream(), contractId)
            .decrypt(cell.getColumn(), cell.getSequence(), data);
  }
}
