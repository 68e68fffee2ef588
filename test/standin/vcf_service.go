package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"
)

const vcfSeededAt = "2020-01-01T00:00:00Z"

var errVcfBusy = refusal(409, "another password operation is in progress")

var vcfStore = store[vcfService]{"vcf"}

type vcfService struct {
	Accounts []*vcfAccount `json:"accounts"`
	// HoldMs is how long each write stays in flight.
	HoldMs int `json:"hold_ms"`
	// PendingAccounts is what Accounts will be when the task that is still running ends.
	PendingAccounts []*vcfAccount `json:"pending_accounts,omitempty"`
	journal
}

type vcfAccount struct {
	ID             string `json:"id"`
	ResourceName   string `json:"resource_name"`
	ResourceType   string `json:"resource_type"`
	ResourceID     string `json:"resource_id"`
	ResourceIP     string `json:"resource_ip"`
	DomainName     string `json:"domain_name"`
	UserName       string `json:"user_name"`
	CredentialType string `json:"credential_type"`
	AccountType    string `json:"account_type"`
	Password       string `json:"password"`
	Rotations      int    `json:"rotations"`
	Updates        int    `json:"updates"`
	AutoRotateDays int    `json:"auto_rotate_days"`
	NextSchedule   string `json:"auto_rotate_next_schedule"`
	CreatedAt      string `json:"creation_time"`
	ModifiedAt     string `json:"modification_time"`
	// Incomplete leaves the system's address and domain out of the service's answers.
	Incomplete bool `json:"incomplete,omitempty"`
}

func (s *vcfService) fillDefaults() {
	s.journal.fillDefaults()
	s.Accounts, s.HoldMs = orEmpty(s.Accounts), cmp.Or(s.HoldMs, 100)
	for _, a := range s.Accounts {
		a.ID = cmp.Or(a.ID, newUUID())
		a.ResourceType = cmp.Or(a.ResourceType, "VCENTER")
		a.ResourceID = cmp.Or(a.ResourceID, a.ResourceName+"-id")
		a.ResourceIP = cmp.Or(a.ResourceIP, "192.0.2.1")
		a.DomainName = cmp.Or(a.DomainName, "management")
		a.UserName = cmp.Or(a.UserName, "root")
		a.CredentialType = cmp.Or(a.CredentialType, "SSH")
		a.AccountType = cmp.Or(a.AccountType, "USER")
		a.Password = cmp.Or(a.Password, newPassword())
		a.CreatedAt = cmp.Or(a.CreatedAt, vcfSeededAt)
		a.ModifiedAt = cmp.Or(a.ModifiedAt, a.CreatedAt)
	}
}

// vcfFilter selects accounts; an empty field selects all.
type vcfFilter struct {
	resourceName, resourceType, resourceID, resourceIP, domainName string
	userName, credentialType, accountType                          string
}

func (s *vcfService) matching(f vcfFilter) []*vcfAccount {
	is := func(wanted, held string) bool { return wanted == "" || wanted == held }
	return slices.DeleteFunc(slices.Clone(s.Accounts), func(a *vcfAccount) bool {
		return !(is(f.resourceName, a.ResourceName) && is(f.resourceType, a.ResourceType) &&
			is(f.resourceID, a.ResourceID) && is(f.resourceIP, a.ResourceIP) && is(f.domainName, a.DomainName) &&
			is(f.userName, a.UserName) && is(strings.ToUpper(f.credentialType), a.CredentialType) &&
			is(strings.ToUpper(f.accountType), a.AccountType))
	})
}

// addressed finds the accounts that a write names, or refuses the write.
func (s *vcfService) addressed(f vcfFilter) ([]*vcfAccount, error) {
	resource := cmp.Or(f.resourceName, f.resourceID)
	accounts := s.matching(f)
	if len(accounts) == 0 || resource == "" || f.resourceType == "" || f.userName == "" {
		return nil, refusal(400, "no account %q on %s resource %q", f.userName, f.resourceType, resource)
	}
	return accounts, nil
}

// setPassword returns the time of the change. A real task takes many seconds,
// so two changes to one account never share a timestamp.
func (a *vcfAccount) setPassword(password string) string {
	at := time.Now()
	if previous, err := time.Parse(time.RFC3339, a.ModifiedAt); err == nil && at.Sub(previous) < time.Second {
		at = previous.Add(time.Second)
	}
	a.Password, a.ModifiedAt = password, timestamp(at)
	return a.ModifiedAt
}

func vcfList(f vcfFilter) (accounts []*vcfAccount, err error) {
	err = vcfStore.with(func(s *vcfService) error {
		accounts = s.matching(f)
		return nil
	})
	return accounts, err
}

// vcfTask is a write that is refused while another is in flight. The marker is
// an flock, so a killed provider cannot leave the service busy.
func vcfTask(ctx context.Context, entry write, effect func(*vcfService) error) error {
	inFlight, err := lockFile("vcf.busy", syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return errVcfBusy
	}
	if err != nil {
		return err
	}
	defer inFlight.Close()

	var hold time.Duration
	if err := vcfStore.with(func(s *vcfService) error {
		hold = time.Duration(s.HoldMs) * time.Millisecond
		if s.PendingAccounts != nil {
			return errVcfBusy
		}
		return nil
	}); err != nil {
		return err
	}
	select {
	case <-time.After(hold):
	case <-ctx.Done():
		return ctx.Err()
	}
	if staged, err := vcfUnfinishedTask(entry, effect); staged || err != nil {
		return err
	}
	return vcfStore.write(ctx, entry, func(s *vcfService, _ *write) error { return effect(s) })
}

// vcfUnfinishedTask plays a staged task whose status is FAILED or PENDING. The
// vendor's provider knows neither in upper case, and takes both for success.
func vcfUnfinishedTask(entry write, effect func(*vcfService) error) (staged bool, err error) {
	err = vcfStore.with(func(s *vcfService) error {
		after := convert[*vcfService](s)
		next := after.takeFault(entry)
		if staged = next != nil && (next.Mode == "task-failed" || next.Mode == "task-pending"); !staged {
			return nil
		}
		if err := effect(after); err != nil {
			return err
		}
		s.Faults = after.Faults
		if next.Mode == "task-pending" {
			s.PendingAccounts = after.Accounts
		}
		return nil
	})
	return staged, err
}
