package io.secstream.protocol.internal.codec;

import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Derivation;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Sharing;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Contract;
import io.secstream.protocol.internal.wire.ContractColumn;
import io.secstream.protocol.internal.wire.ContractField;
import io.secstream.protocol.internal.wire.ContractFormulas;
import io.secstream.protocol.internal.wire.ContractType;
import io.secstream.protocol.internal.wire.EnumValues;
import io.secstream.protocol.internal.wire.Formula;
import io.secstream.protocol.internal.wire.NumberRange;
import io.secstream.protocol.internal.wire.PackedSlot;
import io.secstream.protocol.internal.wire.PackedSlots;
import io.secstream.protocol.internal.wire.SchemeId;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Device contracts to and from the form that devices read. */
public final class Contracts {
  private Contracts() {}

  /** What envelopes name the contract by. Any change to the contract changes it. */
  public static long id(DeviceContract contract) {
    return toWire(contract).getId();
  }

  public static Contract toWire(DeviceContract contract) {
    Contract.Builder wire =
        Contract.newBuilder()
            .setStream(contract.stream())
            .setTopic(contract.topic().name())
            .setPartitions(contract.topic().partitions())
            .setTimeField(contract.timeField())
            .setPaneMillis(contract.pane().toMillis())
            .setPlaintext(contract.plaintext())
            .setGeneration(contract.generation())
            .setAggregateMillis(contract.sharing().aggregateMillis())
            .setPack(contract.sharing().pack() == 1 ? 0 : contract.sharing().pack());
    if (contract.deviceField() != null) {
      wire.setDeviceField(contract.deviceField());
    }
    contract.fields().forEach(field -> wire.addFields(field(field.name(), field.type())));
    contract.columns().forEach(column -> wire.addColumns(column(column)));
    Derivation derivation = contract.derivation();
    derivation.fields().forEach(field -> wire.addDerived(field(field.name(), field.type())));
    wire.setFormulasDigest(derivation.digest());
    wire.setId(digest(wire.build()));
    if (!derivation.formulas().isEmpty()) {
      wire.setFormulas(formulas(derivation.formulas(), derivation.salt()));
    }
    return wire.build();
  }

  /** Joins derived fields and their formulas, under a digest that the salt keeps from telling. */
  public static Derivation derivation(
      List<DeviceContract.TypedField> fields, List<Expr> formulas, String salt) {
    return fields.isEmpty()
        ? Derivation.NONE
        : new Derivation(fields, formulas, salt, digest(formulas(formulas, salt)));
  }

  private static ContractFormulas formulas(List<Expr> formulas, String salt) {
    return ContractFormulas.newBuilder()
        .setSalt(salt)
        .addAllFormulas(formulas.stream().map(Formulas::toWire).toList())
        .build();
  }

  private static Derivation derivation(Contract wire) {
    List<Expr> formulas = new ArrayList<>();
    for (Formula formula : wire.getFormulas().getFormulasList()) {
      formulas.add(Formulas.fromWire(formula, wire.getFieldsCount() + formulas.size()));
    }
    return derivation(fields(wire.getDerivedList()), formulas, wire.getFormulas().getSalt());
  }

  private static List<DeviceContract.TypedField> fields(List<ContractField> wire) {
    return wire.stream()
        .map(field -> new DeviceContract.TypedField(field.getName(), type(field.getType())))
        .toList();
  }

  /**
   * Refuses a contract that was altered, or that holds anything that this release does not know.
   */
  public static DeviceContract fromWire(Contract wire) {
    return fromWire(wire, Contracts::derivation);
  }

  /** The same for the cloud's copy, which has no formulas. */
  public static DeviceContract fromCloudWire(Contract wire) {
    return fromWire(
        wire,
        own ->
            new Derivation(fields(own.getDerivedList()), List.of(), "", own.getFormulasDigest()));
  }

  private static DeviceContract fromWire(Contract wire, Function<Contract, Derivation> derivation) {
    DeviceContract contract;
    try {
      contract = contract(wire, derivation.apply(wire));
    } catch (IllegalArgumentException e) {
      throw Format.KEY_BUNDLE.malformed("a contract is unusable: " + e.getMessage());
    }
    if (id(contract) != wire.getId()) {
      throw Format.KEY_BUNDLE.malformed("a contract does not match its id");
    }
    return contract;
  }

  private static DeviceContract contract(Contract wire, Derivation derivation) {
    Sharing sharing =
        new Sharing(wire.getAggregateMillis(), wire.getPack() == 0 ? 1 : wire.getPack());
    return new DeviceContract(
        wire.getStream(),
        new Topic(wire.getTopic(), wire.getPartitions()),
        fields(wire.getFieldsList()),
        wire.hasDeviceField() ? wire.getDeviceField() : null,
        wire.getTimeField(),
        Duration.ofMillis(wire.getPaneMillis()),
        wire.getColumnsList().stream().map(column -> column(column, sharing.pack())).toList(),
        wire.getPlaintext(),
        derivation,
        wire.getGeneration(),
        sharing);
  }

  public static SchemeId toWire(Scheme scheme) {
    return SchemeId.valueOf("SCHEME_" + scheme.name());
  }

  public static Scheme fromWire(SchemeId scheme) {
    return switch (scheme) {
      case SCHEME_PLAIN -> Scheme.PLAIN;
      case SCHEME_PAILLIER -> Scheme.PAILLIER;
      case SCHEME_PAILLIER_3072 -> Scheme.PAILLIER_3072;
      case SCHEME_PAILLIER_SUBGROUP -> Scheme.PAILLIER_SUBGROUP;
      case SCHEME_SAHE -> Scheme.SAHE;
      case SCHEME_EC_ELGAMAL -> Scheme.EC_ELGAMAL;
      case SCHEME_ELGAMAL -> Scheme.ELGAMAL;
      case SCHEME_SMHE -> Scheme.SMHE;
      case SCHEME_DET -> Scheme.DET;
      case SCHEME_ORE -> Scheme.ORE;
      case SCHEME_SEARCH -> Scheme.SEARCH;
      case SCHEME_RANDOM -> Scheme.RANDOM;
      case SCHEME_UNSPECIFIED, UNRECOGNIZED ->
          throw Format.KEY_BUNDLE.malformed("it names a scheme that this release does not know");
    };
  }

  private static ContractColumn column(Column column) {
    ContractColumn.Builder wire =
        ContractColumn.newBuilder()
            .setScheme(toWire(column.key().scheme()))
            .setFamily(column.key().name());
    if (column instanceof Column.Single single) {
      wire.setSingle(field(single.field(), single.encoding()));
      if (single.delimiter() != null) {
        wire.setDelimiter(single.delimiter());
      }
    } else if (column instanceof Column.Packed packed) {
      PackedSlots.Builder slots = PackedSlots.newBuilder().setMaxTerms(packed.maxTerms());
      for (Slot slot : packed.slots()) {
        slots.addSlots(
            PackedSlot.newBuilder()
                .setField(slot.field())
                .setPresence(slot.content() == Slot.Content.PRESENCE)
                .setRange(range(slot.range())));
      }
      wire.setPacked(slots);
    }
    return wire.build();
  }

  private static Column column(ContractColumn wire, int pack) {
    KeyFamily key = new KeyFamily(fromWire(wire.getScheme()), wire.getFamily());
    if (wire.hasSingle()) {
      return new Column.Single(
          key,
          wire.getSingle().getName(),
          type(wire.getSingle().getType()),
          wire.hasDelimiter() ? wire.getDelimiter() : null);
    }
    List<Slot> slots = new ArrayList<>();
    for (PackedSlot slot : wire.getPacked().getSlotsList()) {
      Slot.Content content = slot.getPresence() ? Slot.Content.PRESENCE : Slot.Content.VALUE;
      slots.add(new Slot(slot.getField(), content, range(slot.getRange())));
    }
    return new Column.Packed(key, slots, wire.getPacked().getMaxTerms(), pack);
  }

  private static ContractField field(String name, ValueType type) {
    ContractType.Builder wire = ContractType.newBuilder();
    if (type instanceof ValueType.Numeric number) {
      wire.setNumber(range(number));
    } else if (type instanceof ValueType.Textual text) {
      wire.setTextMaxBytes(text.maxLengthBytes());
    } else if (type instanceof ValueType.Temporal time) {
      wire.setTimeEarliestMillis(time.earliestMillis());
    } else if (type instanceof ValueType.Enumerated choices) {
      wire.setEnumeration(EnumValues.newBuilder().addAllValues(choices.values()));
    } else {
      wire.setBoolean(true);
    }
    return ContractField.newBuilder().setName(name).setType(wire).build();
  }

  private static ValueType type(ContractType wire) {
    return switch (wire.getKindCase()) {
      case NUMBER -> range(wire.getNumber());
      case TEXT_MAX_BYTES -> new ValueType.Textual(wire.getTextMaxBytes());
      case BOOLEAN -> new ValueType.Logical();
      case TIME_EARLIEST_MILLIS -> new ValueType.Temporal(wire.getTimeEarliestMillis());
      case ENUMERATION -> new ValueType.Enumerated(wire.getEnumeration().getValuesList());
      case KIND_NOT_SET ->
          throw Format.KEY_BUNDLE.malformed("it names a type that this release does not know");
    };
  }

  private static NumberRange range(ValueType.Numeric range) {
    return NumberRange.newBuilder()
        .setScale(range.scale())
        .setMin(Literals.toWire(range.minUnscaled()))
        .setMax(Literals.toWire(range.maxUnscaled()))
        .build();
  }

  private static ValueType.Numeric range(NumberRange wire) {
    return new ValueType.Numeric(
        wire.getScale(), Literals.fromWire(wire.getMin()), Literals.fromWire(wire.getMax()));
  }

  private static long digest(MessageLite message) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(message.toByteArray());
      return ByteBuffer.wrap(hash).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
