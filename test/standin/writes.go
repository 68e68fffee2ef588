package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

const longestHang = 60 * time.Second

// journal is the part of the service file that every vendor has.
type journal struct {
	Faults []fault `json:"faults"`
	Writes []write `json:"writes"`
}

type fault struct {
	Op     string `json:"op"`
	Target string `json:"target"`
	Times  int    `json:"times"`
	Mode   string `json:"mode"`
	Status int    `json:"status,omitempty"`
}

type write struct {
	Op     string `json:"op"`
	Target string `json:"target"`
	ID     string `json:"id,omitempty"`
	Sent   object `json:"sent,omitempty"`
}

// apiError is a refusal by the service. Status is 0 when no answer arrived.
type apiError struct {
	status  int
	message string
}

func (e apiError) Error() string {
	if e.status == 0 {
		return e.message
	}
	return fmt.Sprintf("HTTP %d: %s", e.status, e.message)
}

func refusal(status int, format string, args ...any) error {
	return apiError{status, fmt.Sprintf(format, args...)}
}

func statusOf(err error) int {
	var refused apiError
	errors.As(err, &refused)
	return refused.status
}

func (j *journal) log() *journal { return j }

func (j *journal) fillDefaults() {
	j.Faults, j.Writes = orEmpty(j.Faults), orEmpty(j.Writes)
}

// takeFault counts down and returns the first fault staged for w, if any.
func (j *journal) takeFault(w write) *fault {
	for i, staged := range j.Faults {
		if staged.Op != w.Op || staged.Target != "" && staged.Target != w.Target {
			continue
		}
		if j.Faults[i].Times--; j.Faults[i].Times <= 0 {
			j.Faults = slices.Delete(j.Faults, i, i+1)
		}
		return &staged
	}
	return nil
}

func journalOf(service any) *journal {
	return service.(interface{ log() *journal }).log()
}

// write makes one call that changes the service: it obeys a staged fault, runs
// effect, and logs the entry (which effect may complete) if effect succeeds.
func (s store[T]) write(ctx context.Context, entry write, effect func(*T, *write) error) error {
	var staged *fault
	if err := s.with(func(service *T) error {
		staged = journalOf(service).takeFault(entry)
		return nil
	}); err != nil {
		return err
	}

	var afterwards error
	if staged != nil {
		switch staged.Mode {
		case "fail", "":
			return refusal(staged.Status, "staged fault: %s of %s failed", entry.Op, entry.Target)
		case "fail-after":
			afterwards = refusal(staged.Status, "staged fault: timeout while waiting for %s of %s", entry.Op, entry.Target)
		case "hang":
			return hang(ctx, entry)
		default:
			return fmt.Errorf("unknown fault mode %q: use fail, fail-after or hang", staged.Mode)
		}
	}

	if err := s.with(func(service *T) error {
		if err := effect(service, &entry); err != nil {
			return err
		}
		log := journalOf(service)
		log.Writes = append(log.Writes, entry)
		return nil
	}); err != nil {
		return err
	}
	return afterwards
}

func hang(ctx context.Context, entry write) error {
	marker, err := standinPath("hanging")
	if err != nil {
		return err
	}
	if err := os.WriteFile(marker, []byte(entry.Op+" "+entry.Target+"\n"), 0o644); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, longestHang)
	defer cancel()
	<-ctx.Done()
	return fmt.Errorf("staged fault: %s of %s hung: %w", entry.Op, entry.Target, ctx.Err())
}
