#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "folder.h"
#include "publish.h"

static const char HELP[] =
    "Usage: secstream-device enrol TOKEN FOLDER\n"
    "       secstream-device publish FOLDER --kafka HOST:PORT [OPTION]...\n"
    "\n"
    "enrol spends a token from 'secstream keys enrol', and keeps the device's\n"
    "certificate and keys in FOLDER. With - as TOKEN it reads it from standard input.\n"
    "\n"
    "publish encrypts each line of standard input, a JSON object, and sends it to\n"
    "Kafka by way of a buffer in FOLDER. The time defaults to now, and the device\n"
    "field to the device's name.\n"
    "\n"
    "  --kafka HOST:PORT      Kafka's bootstrap servers\n"
    "  -X NAME=VALUE          any setting of librdkafka\n"
    "  --kafka-settings FILE  such settings, one to a line; the place for passwords\n"
    "  --stream NAME          needed if the device has several\n"
    "  --buffer SIZE          the buffer's size, from 32K to 2G; at first 16M\n"
    "  --pool SIZE            memory for randomness that is precomputed when idle; 256K\n"
    "  --wait SPAN            how long to wait for Kafka at the end of the input, or\n"
    "                         while the buffer is full; 30s\n"
    "  --synchronised-clock   hold readings that have no time until NTP sets the clock\n"
    "\n"
    "Exit status: 0 done; 1 failed; 2 a wrong call; 3 done, but lines were rejected.\n"
    "\n"
    "Example:\n"
    "  secstream-device enrol - /var/lib/meter < token.txt\n"
    "  echo '{\"kw\": 1.25}' | secstream-device publish /var/lib/meter --kafka kafka:9092\n";

static bool is_given(int count, char **arguments, const char *wanted) {
  for (int i = 1; i < count; i++) {
    if (strcmp(arguments[i], wanted) == 0) {
      return true;
    }
  }
  return false;
}

static exit_status enrol(const char *token, const char *folder) {
  char line[2048] = "";
  if (strcmp(token, "-") == 0) {
    token = fgets(line, sizeof line, stdin) == NULL ? "" : line;
  }
  bool enrolled = sl_folder_has(folder, SL_IDENTITY_FILE);
  secstream_linux_error error;
  secstream_status status = secstream_linux_enrol(token, folder, &error);
  if (status != SECSTREAM_OK) {
    return refuse(status, &error);
  }
  say("%s holds a certificate and keys%s", folder,
      enrolled ? " already, so no token is spent; to enrol anew, use an empty folder" : "");
  return DONE;
}

/* Or one that the caller has closed would be given to a file of the client, such as its buffer. */
static void occupy_standard_descriptors(void) {
  for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
    if (fcntl(standard, F_GETFD) < 0) {
      (void)open("/dev/null", O_RDWR);
    }
  }
}

int main(int count, char **arguments) {
  occupy_standard_descriptors();
  (void)signal(SIGPIPE, SIG_IGN);
  const char *command = count > 1 ? arguments[1] : "";
  if (is_given(count, arguments, "--help") || is_given(count, arguments, "-h")) {
    return fputs(HELP, stdout) < 0 ? FAILED : DONE;
  }
  if (strcmp(command, "--version") == 0) {
    return puts("secstream-device " SECSTREAM_DEVICE_VERSION) < 0 ? FAILED : DONE;
  }
  if (strcmp(command, "enrol") == 0 && count == 4) {
    return (int)enrol(arguments[2], arguments[3]);
  }
  if (strcmp(command, "publish") == 0) {
    publish_options options;
    exit_status outcome =
        parse_options(count - 1, arguments + 1, &options) ? publish(&options) : WRONG_CALL;
    free_options(&options);
    return (int)outcome;
  }
  say("write 'secstream-device enrol TOKEN FOLDER' or 'secstream-device publish FOLDER'; see "
      "--help");
  return WRONG_CALL;
}
