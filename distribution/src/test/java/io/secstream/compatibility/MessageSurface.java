package io.secstream.compatibility;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The facts of a .proto file that stored bytes, and clients in other languages, depend on. */
final class MessageSurface {
  private MessageSurface() {}

  static List<Fact> of(FileDescriptor file) {
    return of(file.getMessageTypes(), file.getEnumTypes()).toList();
  }

  private static Stream<Fact> of(List<Descriptor> messages, List<EnumDescriptor> enums) {
    return Stream.concat(
        messages.stream().flatMap(MessageSurface::ofMessage),
        enums.stream().flatMap(MessageSurface::ofEnum));
  }

  private static Stream<Fact> ofMessage(Descriptor message) {
    return Stream.concat(
        message.getFields().stream().map(MessageSurface::ofField),
        of(message.getNestedTypes(), message.getEnumTypes()));
  }

  private static Stream<Fact> ofEnum(EnumDescriptor type) {
    return type.getValues().stream()
        .map(value -> new Fact(type.getFullName(), value.getNumber() + " " + value.getName()));
  }

  private static Fact ofField(FieldDescriptor field) {
    String type =
        switch (field.getType()) {
          case MESSAGE -> field.getMessageType().getFullName();
          case ENUM -> field.getEnumType().getFullName();
          default -> field.getType().name().toLowerCase(Locale.ROOT);
        };
    return new Fact(
        field.getContainingType().getFullName(),
        field.getNumber() + " " + label(field) + type + " " + field.getName());
  }

  private static String label(FieldDescriptor field) {
    OneofDescriptor choice = field.getRealContainingOneof();
    if (choice != null) {
      return "oneof " + choice.getName() + " ";
    }
    if (field.getContainingOneof() != null) {
      return "optional ";
    }
    return field.isRepeated() ? "repeated " : "";
  }
}
