package io.secstream.cli.internal.command.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.wire.Enrollee;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceListTest {
  @TempDir Path directory;
  private final List<String> notes = new ArrayList<>();

  @Test
  void groupsThatCannotBeReadAreNotTakenForAbsent() {
    assertThatThrownBy(() -> read("device,group,Group\nmill,north,south\n"))
        .hasMessageContaining("both named 'group'");
  }

  @Test
  void aMisspeltGroupColumnIsPointedOut() throws IOException {
    assertThat(read("device,groups\n007,north\n"))
        .containsExactly(Enrollee.newBuilder().setName("007").build());
    assertThat(notes).singleElement().asString().contains("did you mean 'groups'?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"home-7\nmill\n", "meter,group\nmill,north\n", "{\"meter\": \"mill\"}\n"})
  void aListWithoutItsHeaderIsToldToAddIt(String text) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(UsageException.class)
        .hasMessageEndingWith("head the devices' names with 'device'");
  }

  private List<Enrollee> read(String text) throws IOException {
    return DeviceList.read(
        Files.writeString(directory.resolve("devices"), text),
        Enrollee.getDefaultInstance(),
        notes::add);
  }
}
