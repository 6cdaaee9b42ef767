package io.secstream.runtime.internal.trusted;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.runtime.internal.table.Recent;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Decrypts the cells of one stream, and checks each against its public bounds. */
final class Opener {
  private static final byte[] NO_ASSOCIATED_DATA = {};

  private static final int NAMES_KEPT = 20_000;

  private final Recent<Value, ByteString> pseudonyms = new Recent<>(NAMES_KEPT);
  private final DeviceContract contract;
  private final long contractId;
  private final TrustedKeys keys;
  private final SumOpener sums;
  private final ProductOpener products;
  private long decryptions;

  Opener(DeviceContract contract, TrustedKeys keys) {
    this.contract = contract;
    this.contractId = Contracts.id(contract);
    this.keys = keys;
    this.sums = new SumOpener(contract, contractId, keys);
    this.products = new ProductOpener(contract, contractId, keys);
  }

  ProductOpener products() {
    return products;
  }

  SumOpener sums() {
    return sums;
  }

  long contractId() {
    return contractId;
  }

  /** How many ciphertexts it has opened. */
  long decryptions() {
    return decryptions + sums.decryptions() + products.decryptions();
  }

  Value open(SingleCell cell) throws DamagedCiphertextException {
    Column.Single column = single(cell);
    if (contract.schemeInForce(column).hasKey()) {
      keys.requireKept(cell.getKeySet());
    }
    Value value;
    try {
      value = contract.typeOf(column.field()).accept(column.field(), decrypt(cell, column));
    } catch (InvalidCiphertextException e) {
      throw new DamagedCiphertextException(column, "fails its authentication");
    } catch (IllegalArgumentException e) {
      throw new DamagedCiphertextException(column, "holds no value of the field's type and range");
    }
    // The cloud has checked a name that it can compare, and cannot check this one.
    if (contract.schemeInForce(column) == Scheme.RANDOM
        && column.field().equals(contract.deviceField())
        && !pseudonymOf(value).equals(cell.getDevice())) {
      throw new FalseNameException(column);
    }
    return value;
  }

  private ByteString pseudonymOf(Value name) {
    return pseudonyms.get(name, () -> keys.pseudonyms().of(name.toText(ZoneOffset.UTC)));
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
