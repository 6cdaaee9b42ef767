package io.secstream.runtime.internal.trusted;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SingleCell;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decrypts the cells of one stream, and checks each against its public bounds. */
final class Opener {
  private static final byte[] NO_ASSOCIATED_DATA = {};

  private final DeviceContract contract;
  private final long contractId;
  private final TrustedKeys keys;
  private final SumOpener sums;
  private long decryptions;

  Opener(DeviceContract contract, TrustedKeys keys) {
    this.contract = contract;
    this.contractId = Contracts.id(contract);
    this.keys = keys;
    this.sums = new SumOpener(contract, contractId, keys);
  }

  SumOpener sums() {
    return sums;
  }

  long contractId() {
    return contractId;
  }

  /** How many ciphertexts it has opened. */
  long decryptions() {
    return decryptions + sums.decryptions();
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
    List<Slot> slots = sums.columnOf(cell.getSum()).slots();
    BigInteger[] totals = sums.open(cell.getSum());
    BigDecimal sum = new BigDecimal(totals[1], slots.get(1).range().scale());
    if (clear instanceof Value.Decimal addend) {
      return new Value.Decimal(sum.add(addend.value()));
    }
    return totals[0].signum() == 0 ? Value.ofNull() : new Value.Decimal(sum);
  }

  Value open(SingleCell cell) throws DamagedCiphertextException {
    Column.Single column = single(cell);
    try {
      return contract.typeOf(column.field()).accept(column.field(), decrypt(cell, column));
    } catch (InvalidCiphertextException e) {
      throw new DamagedCiphertextException(column, "fails its authentication");
    } catch (IllegalArgumentException e) {
      throw new DamagedCiphertextException(column, "holds no value of the field's type and range");
    }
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

  private Value decrypt(SingleCell cell, Column.Single column) {
    byte[] data = cell.getData().toByteArray();
    ValueCodec codec = column.codec();
    Scheme scheme = contract.schemeInForce(column);
    if (scheme.hasKey()) {
      decryptions++;
    }
    return switch (scheme) {
      case PLAIN -> codec.decode(data);
      case DET ->
          codec.decode(
              keys.deterministic(cell.getKeySet(), column.key()).decrypt(data, NO_ASSOCIATED_DATA));
      case ORE -> keys.ordered(cell.getKeySet(), column).decrypt(data);
      case RANDOM ->
          codec.decode(
              keys.boot(cell, column.key(), contract.stream(), contractId)
                  .decrypt(cell.getColumn(), cell.getSequence(), data));
      default ->
          throw Format.STAGE_RECORD.malformed(
              "a value under " + scheme.label() + " cannot be opened");
    };
  }
}
