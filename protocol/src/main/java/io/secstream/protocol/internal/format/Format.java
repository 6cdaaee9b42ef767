package io.secstream.protocol.internal.format;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;

/** Every stored or sent format, with the newest version that this release writes and reads. */
public enum Format {
  PLAN("plan", 1),
  ENVELOPE("envelope", 1),
  STAGE_RECORD("stage record", 1),
  SET_ASIDE("side record", 1),
  RESULT_BATCH("result batch", 1),
  STATE("stage state", 1),
  TABLE("table chunk", 1),
  KEY_BUNDLE("key bundle", 1),
  TOKEN("enrolment token", 1),
  KEY_STORE("key store", 1),
  LEDGER("ledger entry", 1),
  HISTORY_BATCH("history batch", 1),
  HISTORY_DATABASE("history database", 1),
  HISTORY_PASS("history pass", 1),
  HISTORY_POLICY("history policy", 1),
  KEPT_ROW("kept result", 1),
  RECIPIENT_CARD("recipient's card", 1),
  RECIPIENT_KEY("recipient's key file", 1),
  GROUP_CHARTER("group's charter", 1),
  GROUP_VOUCH("vouch", 1),
  GROUP_DEPARTURE("departure", 1);

  /** Every versioned message has its version as field 1. */
  private static final int VERSION_TAG = 1 << 3 | WireFormat.WIRETYPE_VARINT;

  private final String label;
  private final int version;

  Format(String label, int version) {
    this.label = label;
    this.version = version;
  }

  public int version() {
    return version;
  }

  /** Refuses a version that this release cannot read. */
  public void require(int found) {
    if (found == 0) {
      throw malformed("it has no version");
    }
    if (Integer.compareUnsigned(found, version) > 0) {
      throw new FormatException(
          "the %s has format version %s, but this release reads up to %d; upgrade SecStream"
              .formatted(label, Integer.toUnsignedString(found), version));
    }
  }

  public FormatException malformed(String problem) {
    return new FormatException("not a valid " + label + ": " + problem);
  }

  /** Parses a message of this format and checks its version. */
  public <M> M parse(byte[] bytes, Parser<M> parser, ToIntFunction<M> versionOf) {
    M message;
    try {
      message = parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      leadingVersion(bytes).ifPresent(this::require);
      throw malformed("it is cut off or damaged");
    }
    require(versionOf.applyAsInt(message));
    return message;
  }

  /** The rest of a newer message need not parse by this release's definitions. */
  private static OptionalInt leadingVersion(byte[] bytes) {
    try {
      CodedInputStream input = CodedInputStream.newInstance(bytes);
      return input.readTag() == VERSION_TAG
          ? OptionalInt.of(input.readUInt32())
          : OptionalInt.empty();
    } catch (IOException e) {
      return OptionalInt.empty();
    }
  }
}
