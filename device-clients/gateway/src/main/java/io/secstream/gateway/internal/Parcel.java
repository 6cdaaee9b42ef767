package io.secstream.gateway.internal;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.wire.Envelope;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** An envelope that its MQTT user may send: one reading of its own, for a stream's topic. */
record Parcel(ByteString pseudonym, String topic, ByteString envelope) {
  private static final Pattern STREAM_TOPIC =
      Pattern.compile("secstream\\.[\\w-]+\\.stream\\.[\\w-]+");
  private static final int TAG_BYTES = 16;

  static boolean isStreamTopic(String topic) {
    return STREAM_TOPIC.matcher(topic).matches();
  }

  static Parcel admit(String user, String topic, byte[] bytes) throws Refusal {
    if (!isStreamTopic(topic)) {
      throw new Refusal(Fate.WRONG_TOPIC, "it is not for secstream.APP.stream.NAME, but " + topic);
    }
    Envelope envelope = oneReading(bytes);
    Parcel parcel =
        new Parcel(envelope.getReading().getDevice(), topic, ByteString.copyFrom(bytes));
    if (envelope.getTag().size() != TAG_BYTES || !parcel.envelope.endsWith(envelope.getTag())) {
      throw new Refusal(Fate.MALFORMED, "it does not end in its tag");
    }
    if (parcel.pseudonym.size() != Envelopes.PSEUDONYM_BYTES || !parcel.user().equals(user)) {
      throw new Refusal(Fate.OTHER_DEVICE, "its reading has the pseudonym " + parcel.user());
    }
    return parcel;
  }

  String user() {
    return HexFormat.of().formatHex(pseudonym.toByteArray());
  }

  byte[] acknowledgement() {
    return envelope.substring(envelope.size() - TAG_BYTES).toByteArray();
  }

  private static Envelope oneReading(byte[] bytes) throws Refusal {
    if (bytes.length > Envelopes.MAX_READING_BYTES) {
      throw new Refusal(Fate.MALFORMED, "it has " + bytes.length + " bytes, more than any reading");
    }
    try {
      Envelope envelope = Format.ENVELOPE.parse(bytes, Envelope.parser(), Envelope::getVersion);
      // The generated parser keeps the last of several bodies, so a reading could hide a mark.
      UnknownFieldSet fields = UnknownFieldSet.parseFrom(bytes);
      if (fields.hasField(Envelope.MARK_FIELD_NUMBER)) {
        throw new Refusal(Fate.MARK, "it holds a mark, which no device may send");
      }
      if (fields.getField(Envelope.READING_FIELD_NUMBER).getLengthDelimitedList().size() != 1) {
        throw new Refusal(Fate.MALFORMED, "it does not hold exactly one reading");
      }
      return envelope;
    } catch (FormatException | InvalidProtocolBufferException e) {
      throw new Refusal(Fate.MALFORMED, Journal.reasonOf(e));
    }
  }
}
