package io.secstream.keymanager.internal;

import io.secstream.crypto.key.AesSiv;
import io.secstream.protocol.internal.keys.ingress.SenderId;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What a device will put into the columns that name it, and that its tags are bound to. */
final class NameColumns {
  private static final byte[] NO_ASSOCIATED_DATA = {};

  private NameColumns() {}

  /** None if the device field cannot hold the name, so that no reading of the device passes. */
  static List<byte[]> of(String name, DeviceContract contract, HeldKeys keys) {
    return valueOf(name, contract).stream()
        .flatMap(
            value ->
                Arrays.stream(SenderId.nameColumns(contract))
                    .mapToObj(place -> (Column.Single) contract.columns().get(place))
                    .map(column -> encrypt(value, column, contract.schemeInForce(column), keys)))
        .toList();
  }

  private static byte[] encrypt(Value value, Column.Single column, Scheme scheme, HeldKeys keys) {
    return switch (scheme) {
      case PLAIN -> column.codec().encode(value);
      case DET ->
          new AesSiv(keys.get(column.key()))
              .encrypt(column.codec().encode(value), NO_ASSOCIATED_DATA);
      case ORE -> new OrderCipher(keys.get(column.key()), column).encrypt(value);
      default -> throw new IllegalArgumentException(scheme + " is not deterministic");
    };
  }

  /** Only a value's own spelling counts, or a device named "07" could send as number 7. */
  private static Optional<Value> valueOf(String name, DeviceContract contract) {
    String field = contract.deviceField();
    if (field == null) {
      return Optional.empty();
    }
    ValueType type = contract.typeOf(field);
    try {
      return Optional.of(type.accept(field, parse(name, type)))
          .filter(value -> value.toText(ZoneOffset.UTC).equals(name));
    } catch (IllegalArgumentException | DateTimeException e) {
      return Optional.empty();
    }
  }

  private static Value parse(String name, ValueType type) {
    if (type instanceof ValueType.Numeric) {
      return Value.from(new BigDecimal(name));
    } else if (type instanceof ValueType.Temporal) {
      return Value.from(Instant.parse(name));
    }
    return type instanceof ValueType.Logical
        ? Value.from(Boolean.parseBoolean(name))
        : Value.from(name);
  }
}
