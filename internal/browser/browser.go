// Package browser drives a headless Chromium or Firefox by WebDriver, for tests and the benchmark.
package browser

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"time"
)

// A Kind is a browser and its driver, which are both found on the PATH.
type Kind struct {
	Name, driver string
	// capabilities asks the driver for the browser, whose path replaces %q.
	capabilities string
	flags        []string
}

// The browsers.
var (
	Chromium = Kind{"chromium", "chromedriver", `"goog:chromeOptions": {"binary": %q, "args":
		["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--disable-component-update"]}`, nil}
	Firefox = Kind{"firefox-esr", "geckodriver", `"moz:firefoxOptions": {"binary": %q, "args": ["-headless"]}`, []string{"--websocket-port=0"}}
)

// A Browser is one that is running.
type Browser struct {
	driver *exec.Cmd
	// address is that of the driver's session.
	address string
}

// Start starts a browser, which must be closed. The error wraps exec.ErrNotFound if it is not installed.
func Start(kind Kind) (*Browser, error) {
	path, err := exec.LookPath(kind.Name)
	if err != nil {
		return nil, err
	}
	b := &Browser{driver: exec.CommandContext(context.Background(), kind.driver, append(kind.flags, "--port=0")...)}
	b.driver.WaitDelay = time.Second
	output, err := b.driver.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := b.driver.Start(); err != nil {
		return nil, err
	}
	b.address = "http://127.0.0.1:" + announcedPort(output) + "/session"
	request := `{"capabilities": {"alwaysMatch": {"unhandledPromptBehavior": "ignore", "timeouts": {"script": 120000}, ` + kind.capabilities + `}}}`
	var session struct{ SessionID string }
	if err := b.Call("", json.RawMessage(fmt.Sprintf(request, path)), &session); err != nil {
		b.stopDriver()
		return nil, err
	}
	b.address += "/" + session.SessionID
	return b, nil
}

// announcedPort reads a driver's output until it names its port, and discards the rest.
func announcedPort(output io.Reader) string {
	announcement := regexp.MustCompile(`(?:successfully on port |Listening on 127\.0\.0\.1:)(\d+)`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := announcement.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1]
		}
	}
	return "0"
}

// Close ends the browser and its driver.
func (b *Browser) Close() {
	_ = b.request(http.MethodDelete, "", nil, nil) // it fails only if the browser has already gone
	b.stopDriver()
}

func (b *Browser) stopDriver() {
	_ = b.driver.Process.Kill()
	_ = b.driver.Wait()
}

// Fields are the parameters of a command.
type Fields map[string]any

// Call posts a WebDriver command, such as /url, and decodes its value into result unless that is nil.
func (b *Browser) Call(command string, parameters, result any) error {
	body, err := json.Marshal(parameters)
	if err != nil {
		return err
	}
	return b.request(http.MethodPost, command, body, result)
}

// Get is Call for a command that only reads, such as /window.
func (b *Browser) Get(command string, result any) error {
	return b.request(http.MethodGet, command, nil, result)
}

func (b *Browser) request(method, command string, body []byte, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, b.address+command, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		var failure struct{ Value struct{ Message string } }
		err := json.NewDecoder(response.Body).Decode(&failure)
		return errors.Join(fmt.Errorf("%s: %s", command, failure.Value.Message), err)
	}
	return json.NewDecoder(response.Body).Decode(&struct{ Value any }{result})
}

// Visit opens an address.
func (b *Browser) Visit(address string) error { return b.Call("/url", Fields{"url": address}, nil) }

// Run runs the body of an async JavaScript function, which has some strings as args, and decodes what it returns.
func (b *Browser) Run(result any, body string, args ...string) error {
	script := "return (async (args) => {" + body + "})(arguments[0])"
	return b.Call("/execute/sync", Fields{"script": script, "args": [][]string{args}}, result)
}

// Control is the Ctrl key, for Press.
const Control = '\uE009'

// Press presses some keys together, as a person would.
func (b *Browser) Press(keys ...rune) error {
	var actions []Fields
	for _, movement := range []string{"keyDown", "keyUp"} {
		for _, key := range keys {
			actions = append(actions, Fields{"type": movement, "value": string(key)})
		}
	}
	return b.Call("/actions", Fields{"actions": []Fields{{"type": "key", "id": "keyboard", "actions": actions}}}, nil)
}
