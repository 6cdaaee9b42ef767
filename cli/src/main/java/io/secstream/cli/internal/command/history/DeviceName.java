package io.secstream.cli.internal.command.history;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.history.internal.keys.Owner;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.HistoryReply;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.StoredPart;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A device's name as typed, read as each of a stream's contracts would read its device field.
 *
 * @param byContract has none for a contract whose field cannot hold the name
 */
record DeviceName(String stream, Map<Long, Value> byContract) {
  /** Refuses a name that no reading of the stream can have had. */
  static DeviceName in(String stream, String typed, HistoryReply known) {
    Map<Long, Value> byContract = new HashMap<>();
    String problem = "'" + stream + "' has no device field; --all deletes all of it";
    for (KeptContract kept : known.getContractsList()) {
      DeviceContract contract = Contracts.fromWire(kept.getContract());
      String field = contract.deviceField();
      if (contract.stream().equals(stream) && field != null) {
        valueOf(typed, contract.typeOf(field))
            .ifPresent(value -> byContract.put(kept.getContract().getId(), value));
        problem = "the device field '%s' cannot hold '%s'; check --device".formatted(field, typed);
      }
    }
    if (byContract.isEmpty()) {
      throw new UsageException(problem);
    }
    return new DeviceName(stream, byContract);
  }

  /** Rounding would name another device, so only what the type holds exactly is taken. */
  static Optional<Value> valueOf(String typed, ValueType type) {
    try {
      return Optional.of(parse(typed, type)).filter(type::holds).map(type::fit);
    } catch (NumberFormatException | DateTimeParseException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  /** They do not depend on the epoch, so one part of each contract gives them, a live one first. */
  Set<ByteString> pseudonyms(Owner owner, Holdings holdings) {
    Map<Long, Part> parts = new HashMap<>();
    for (StoredPart stored : holdings.partsOf(stream)) {
      Part part = stored.getPart();
      parts.merge(
          part.getReadings().getContract().getId(),
          part,
          (first, other) -> holdings.keyOf(first).isPresent() ? first : other);
    }
    Set<ByteString> pseudonyms = new HashSet<>();
    byContract.forEach(
        (contract, name) ->
            Optional.ofNullable(parts.get(contract))
                .ifPresent(part -> pseudonyms.add(owner.ofReadings(part).pseudonymOf(name))));
    return pseudonyms;
  }

  private static Value parse(String typed, ValueType type) {
    if (type instanceof ValueType.Numeric) {
      return Value.from(new BigDecimal(typed));
    } else if (type instanceof ValueType.Temporal) {
      return new Value.Time(OffsetDateTime.parse(typed).toInstant().toEpochMilli());
    } else if (type instanceof ValueType.Logical && typed.matches("(?i)true|false")) {
      return Value.from(Boolean.valueOf(typed));
    }
    return Value.from(typed);
  }
}
